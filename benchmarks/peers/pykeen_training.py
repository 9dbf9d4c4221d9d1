"""PyKEEN's own models in its own training loops."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import torch
from pykeen.models import Model, model_resolver
from pykeen.regularizers import NoRegularizer
from pykeen.training import TrainingCallback, training_loop_resolver
from pykeen.triples import CoreTriplesFactory

from benchmarks.peers.clock import Clock, Finished
from benchmarks.peers.jobs import Job, Recipe

logging.getLogger("pykeen").setLevel(logging.ERROR)


def _small(x: torch.Tensor) -> torch.Tensor:
    return 0.05 * torch.randn_like(x)


def _signs(x: torch.Tensor) -> torch.Tensor:
    return torch.randn_like(x).sign()


def _near_identity(x: torch.Tensor) -> torch.Tensor:
    return _small(x) + torch.eye(x.shape[-1])


# The optimizer's weight decay replaces the constraints and regularizers, which each cost a pass over a table.
_TUNED: dict[str, dict[str, Any]] = {
    "rescal": {"regularizer": NoRegularizer(), "relation_initializer": _near_identity},
    "transe": {"scoring_fct_norm": 2, "entity_constrainer": None},
    "distmult": {"regularizer": None, "entity_constrainer": None, "relation_initializer": _signs},
    "ermlp": {"relation_initializer": _small},
    "transh": {"regularizer": NoRegularizer(), "relation_regularizer": NoRegularizer()},
    "complex": {"regularizer": None, "relation_initializer": "init_phases"},
    "hole": {"entity_constrainer": None},
    "conve": {"output_channels": 4, "input_dropout": 0.0, "feature_map_dropout": 0.0, "output_dropout": 0.0},
    "rotate": {},
    "mure": {
        "entity_initializer": "normal",
        "entity_initializer_kwargs": {"std": 0.05},
        "relation_matrix_initializer_kwargs": {"a": 0.5, "b": 1.5},
    },
}


def _model_options(job: Job, recipe: Recipe) -> dict[str, Any]:
    options: dict[str, Any] = {"embedding_dim": recipe.dimension, "loss": recipe.loss}
    if job.work == "stock":
        return options
    if job.model in ("complex", "rotate"):
        options["embedding_dim"] //= 2
    if recipe.loss in ("nssa", "marginranking"):
        options["loss_kwargs"] = {"margin": recipe.margin}
    return options | {"entity_initializer": _small} | _TUNED[job.model]


def train(
    job: Job, triples: torch.Tensor, shape: tuple[int, int], clock: Clock, validate: Callable[[Model], float]
) -> None:
    """Train until the clock says so. `shape` is the number of nodes and of relations."""
    recipe = job.recipe
    factory = CoreTriplesFactory(triples, *shape, create_inverse_triples=recipe.inverse_triples)
    model = model_resolver.make(
        job.model, _model_options(job, recipe), triples_factory=factory, random_seed=0
    )
    optimizer = {"lr": recipe.learning_rate}
    if job.work != "stock":
        optimizer |= {"fused": True, "weight_decay": recipe.penalty / len(triples)}
    sampling = {
        "negative_sampler": "pseudotyped" if recipe.typed_negatives else "basic",
        "negative_sampler_kwargs": {"num_negs_per_pos": recipe.negatives},
    }
    loop = training_loop_resolver.make(
        recipe.loop,
        sampling if recipe.loop == "slcwa" else {},
        model=model,
        triples_factory=factory,
        optimizer=recipe.optimizer,
        optimizer_kwargs=optimizer,
        automatic_memory_optimization=False,
    )

    @torch.no_grad()
    def quality() -> float:
        found = validate(model.eval())
        model.train()
        return found

    class Tick(TrainingCallback):
        def pre_batch(self, **_: Any) -> None:
            clock.tick(quality)
            self.optimizer.param_groups[0]["lr"] = recipe.rate_at(clock.elapsed, budget=job.seconds)

    with suppress(Finished):
        loop.train(
            factory,
            num_epochs=10**6,
            batch_size=recipe.batch_size,
            sub_batch_size=recipe.sub_batch_size,
            callbacks=Tick(),
            use_tqdm=False,
            pin_memory=False,
        )


def score_block(
    model: Model, heads: torch.Tensor, relation: int, tails: torch.Tensor, rows: int = 32
) -> torch.Tensor:
    """PyKEEN's own scores, `rows` heads at a time, shape: (heads, tails)."""
    pairs = torch.column_stack([heads, torch.full_like(heads, relation)])
    return torch.cat([model.predict_t(some, tails=tails) for some in pairs.split(rows)])
