"""TorchKGE's models and losses, in the plain loop that the library leaves to its user."""

from collections.abc import Callable
from contextlib import suppress

import torch
from torch import Tensor
from torch.nn.functional import normalize
from torchkge import LogisticLoss, MarginLoss, models

from benchmarks.peers.clock import Clock, Finished
from benchmarks.peers.jobs import Job

_MODELS = {
    "rescal": models.RESCALModel,
    "transe": models.TransEModel,
    "distmult": models.DistMultModel,
    "transh": models.TransHModel,
    "complex": lambda dimension, *shape: models.ComplExModel(dimension // 2, *shape),
    "hole": models.HolEModel,
}


class _Corrupter:
    """What TorchKGE's uniform and positional samplers draw, without their loops in Python."""

    def __init__(self, triples: Tensor, shape: tuple[int, int], *, typed: bool) -> None:
        pools = [
            triples[triples[:, 1] == relation, end].unique() if typed else torch.arange(shape[0])
            for relation in range(shape[1])
            for end in (0, 2)
        ]
        self._nodes, self._sizes = torch.cat(pools), torch.tensor([len(pool) for pool in pools])
        self._starts = self._sizes.cumsum(0) - self._sizes

    def __call__(self, triples: Tensor) -> tuple[Tensor, Tensor]:
        """The heads and the tails of the triples, each with one end replaced."""
        heads, relations, tails = triples.T
        at_tail = torch.rand(len(triples)) < 0.5
        pools = 2 * relations + at_tail
        drawn = self._nodes[self._starts[pools] + (torch.rand(len(triples)) * self._sizes[pools]).long()]
        return torch.where(at_tail, heads, drawn), torch.where(at_tail, drawn, tails)


def train(
    job: Job, triples: Tensor, shape: tuple[int, int], clock: Clock, validate: Callable[[models.Model], float]
) -> None:
    """Train until the clock says so. `shape` is the number of nodes and of relations."""
    recipe = job.recipe
    torch.manual_seed(0)
    model = _MODELS[job.model](recipe.dimension, *shape)
    loss = MarginLoss(recipe.margin) if recipe.loss == "marginranking" else LogisticLoss()
    corrupt = _Corrupter(triples, shape, typed=recipe.typed_negatives)
    optimizer = torch.optim.Adam(model.parameters(), weight_decay=recipe.penalty / len(triples), fused=True)
    with suppress(Finished):
        while True:
            for batch in triples[torch.randperm(len(triples))].split(recipe.batch_size):
                optimizer.param_groups[0]["lr"] = recipe.rate_at(clock.elapsed, budget=job.seconds)
                optimizer.zero_grad()
                heads, relations, tails = batch.T
                scores = model(heads, tails, relations, *corrupt(batch.repeat(recipe.negatives, 1)))
                (loss(*scores) / len(scores[1])).backward()
                optimizer.step()
                clock.tick(lambda: validate(model))
            model.normalize_parameters()


@torch.no_grad()
def score_block(model: models.Model, heads: Tensor, relation: int, tails: Tensor) -> Tensor:
    """shape: (heads, tails)"""
    if isinstance(model, models.RESCALModel | models.HolEModel):
        # `scoring_function` would build this matrix once for every pair.
        left, right = (normalize(model.ent_emb(nodes)) for nodes in (heads, tails))
        if isinstance(model, models.HolEModel):
            return left @ model.get_rolling_matrix(model.rel_emb.weight)[relation] @ right.T
        return left @ model.rel_mat.weight[relation].view(model.emb_dim, -1) @ right.T
    pairs = torch.cartesian_prod(heads, tails).split(2048)
    scores = [model.scoring_function(*some.T, torch.full((len(some),), relation)) for some in pairs]
    return torch.cat(scores).view(len(heads), -1)
