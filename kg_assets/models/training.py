"""Training with early stopping, and retraining on more edges."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from kg_assets.evaluation.candidates import Candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.graph.indexed import KnownGraph
from kg_assets.models.block_learner import BlockLearner
from kg_assets.models.checkpoint import Checkpoint, as_array, as_plain
from kg_assets.models.device import shrinking
from kg_assets.models.export import new_model, numbered_factory, relations_of, triples_of, weights_of
from kg_assets.models.loop_learner import LoopLearner
from kg_assets.models.scoring import DivergedError, score_block
from kg_assets.models.trained import Params, TrainedModel, TunedParams
from kg_assets.models.validation import stopping_candidates
from kg_assets.scores import Pairs, Tensors

# A smaller relative gain in average precision does not buy more steps.
_WORTHWHILE = 1.002
_ABOVE_CHANCE = 3


class Check(NamedTuple):
    """A point on the learning curve. Without validation pairs it has only a loss."""

    step: int
    loss: float
    valid_ap: float | None = None
    valid_precision_at_100: float | None = None


class Training:
    """One model being trained."""

    def __init__(self, graph: KnownGraph, params: Params, *, device: str, divisor: int) -> None:
        """`divisor` makes each step's block that many times smaller."""
        self._graph = graph
        self._params = params
        self._relations = relations_of(graph)
        self._target = self._relations.index(graph.target)
        self._triples = triples_of(graph, self._relations)
        factory = numbered_factory(
            params.model, self._triples, nodes=len(graph.nodes), relations=len(self._relations)
        )
        model = new_model(params, factory).to(device)
        self._learner = (
            BlockLearner(model, params, graph, self._triples, target=self._target, divisor=divisor)
            if params.recipe == "block"
            else LoopLearner(model, params, factory, divisor=divisor)
        )

    def checks(self, valid: Pairs, *, earlier: Sequence[Check] = ()) -> Iterator[Check]:
        """Train until the steps run out or validation stops improving, pausing at each check."""
        candidates, curve = stopping_candidates(self._graph, valid), list(earlier)
        step = curve[-1].step if curve else 0
        while step < self._params.steps and _checks_without_gain(curve, candidates) < self._learner.patience:
            steps = min(self._learner.interval, self._params.steps - step)
            step, loss = step + steps, self._learner.advance(steps)
            if not np.isfinite(loss):
                raise DivergedError(self._params.model)
            curve.append(Check(step, loss, *(self._validate(candidates) if candidates else ())))
            yield curve[-1]

    def _validate(self, candidates: Candidates) -> tuple[float, float | None]:
        scores = score_block(
            self._learner.model,
            self._params,
            heads=candidates.drugs,
            relation=self._target,
            tails=self._graph.n_drugs + candidates.diseases,
        )
        ranks = HitRanks.of(candidates.take(scores), candidates)
        return ranks.average_precision(), ranks.precision_at(100) if candidates.count >= 100 else None

    def run(self, valid: Pairs, checkpoint: Checkpoint | None) -> TrainedModel:
        """The model at its best check: the latest of equals, and the last without validation pairs."""
        curve: list[Check] = []
        weights: Tensors = {}
        if saved := checkpoint and checkpoint.load():
            self._learner.resume(saved["learner"])
            curve, weights = [Check(*row) for row in as_plain(saved["curve"]["rows"])], saved.get("best", {})
        for check in self.checks(valid, earlier=curve):
            curve.append(check)
            if check is best_of(curve) and (check.valid_ap is not None or check.step == self._params.steps):
                weights = weights_of(self._learner.model, self._params, self._triples)
            if checkpoint and checkpoint.is_due:
                checkpoint.save(
                    {"learner": self._learner.state(), "best": weights, "curve": {"rows": as_array(curve)}}
                )
        if checkpoint:
            checkpoint.delete()
        return TrainedModel(
            model=self._params.model,
            params=self._params,
            weights=weights,
            nodes=self._graph.nodes.select("id", "type"),
            relations=self._relations,
            n_drugs=self._graph.n_drugs,
            n_diseases=self._graph.n_diseases,
            target=self._graph.target,
            best_step=best_of(curve).step,
            curve=pl.DataFrame(
                [(check.step, check.loss, check.valid_ap) for check in curve],
                schema={"step": pl.Int64, "loss": pl.Float64, "valid_ap": pl.Float64},
                orient="row",
            ),
        )


def best_of(curve: list[Check]) -> Check:
    return max(curve, key=lambda check: (check.valid_ap or 0, check.step))


def _checks_without_gain(curve: Sequence[Check], candidates: Candidates | None) -> int:
    if candidates is None:
        return 0
    # On a large sparse graph a model can sit at chance for many checks before it starts to learn.
    learning = _ABOVE_CHANCE * len(candidates.hits) / candidates.count
    to_beat, waited = 0.0, 0
    for precision in (check.valid_ap or 0 for check in curve):
        if precision > to_beat or to_beat < learning:
            to_beat, waited = max(to_beat, precision * _WORTHWHILE), 0
        else:
            waited += 1
    return waited


def train(
    graph: KnownGraph, valid: Pairs, params: TunedParams, *, device: str, checkpoint: Path | None = None
) -> TrainedModel:
    """Train with early stopping on the average precision of the validation pairs.

    Long training keeps its state in the file `checkpoint`, which must be for these inputs alone.
    """
    return _run(graph, valid, params.params, device, checkpoint)


def refit(
    graph: KnownGraph, trained: TrainedModel, *, device: str, checkpoint: Path | None = None
) -> TrainedModel:
    """Train again on a graph with more target edges, with the same settings and as many steps."""
    params = replace(trained.params, steps=trained.best_step)
    return _run(graph, np.empty((0, 2), dtype=np.int64), params, device, checkpoint)


def _run(graph: KnownGraph, valid: Pairs, params: Params, device: str, path: Path | None) -> TrainedModel:
    checkpoint = Checkpoint(path) if path else None
    return shrinking(
        lambda divisor: Training(graph, params, device=device, divisor=divisor).run(valid, checkpoint)
    )
