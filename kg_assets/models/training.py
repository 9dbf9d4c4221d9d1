"""Training with early stopping, and retraining on more edges."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from kg_assets.evaluation.metrics import HitRanks
from kg_assets.graph.indexed import KnownGraph
from kg_assets.models.block_learner import BlockLearner
from kg_assets.models.export import new_model, numbered_factory, relations_of, triples_of, weights_of
from kg_assets.models.loop_learner import LoopLearner
from kg_assets.models.scoring import DivergedError, score_block
from kg_assets.models.trained import Params, TrainedModel, TunedParams
from kg_assets.models.validation import stopping_candidates
from kg_assets.scores import Pairs

# A smaller relative gain in average precision does not buy more steps.
_WORTHWHILE = 1.002
_ABOVE_CHANCE = 3


@dataclass(frozen=True)
class Check:
    """A point on the learning curve. Without validation pairs it has no ranks."""

    step: int
    loss: float
    ranks: HitRanks | None

    @cached_property
    def valid_ap(self) -> float | None:
        return self.ranks.average_precision() if self.ranks else None


class Training:
    """One model being trained."""

    def __init__(self, graph: KnownGraph, params: Params, *, device: str) -> None:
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
            BlockLearner(model, params, graph, self._triples, target=self._target)
            if params.recipe == "block"
            else LoopLearner(model, params, factory)
        )

    def checks(self, valid: Pairs) -> Iterator[Check]:
        """Train until the steps run out or validation stops improving, pausing at each check."""
        candidates = stopping_candidates(self._graph, valid)
        step, to_beat, waited = 0, 0.0, 0
        while step < self._params.steps and waited < self._learner.patience:
            steps = min(self._learner.interval, self._params.steps - step)
            step, loss = step + steps, self._learner.advance(steps)
            if not np.isfinite(loss):
                raise DivergedError(self._params.model)
            if candidates is None:
                yield Check(step, loss, None)
                continue
            scores = score_block(
                self._learner.model,
                self._params,
                heads=candidates.drugs,
                relation=self._target,
                tails=self._graph.n_drugs + candidates.diseases,
            )
            ranks = HitRanks.of(candidates.take(scores), candidates)
            precision = ranks.average_precision()
            # On a large sparse graph a model can sit at chance for many checks before it starts to learn.
            if precision > to_beat or to_beat < _ABOVE_CHANCE * len(candidates.hits) / candidates.count:
                to_beat, waited = max(to_beat, precision * _WORTHWHILE), 0
            else:
                waited += 1
            yield Check(step, loss, ranks)

    def run(self, valid: Pairs) -> TrainedModel:
        """The model at its best check: the latest of equals, and the last without validation pairs."""
        curve: list[Check] = []
        for check in self.checks(valid):
            curve.append(check)
            if check is best_of(curve) and (check.ranks or check.step == self._params.steps):
                weights = weights_of(self._learner.model, self._params, self._triples)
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


def train(graph: KnownGraph, valid: Pairs, params: TunedParams, *, device: str) -> TrainedModel:
    """Train with early stopping on the average precision of the validation pairs."""
    return Training(graph, params.params, device=device).run(valid)


def refit(graph: KnownGraph, trained: TrainedModel, *, device: str) -> TrainedModel:
    """Train again on a graph with more target edges, with the same settings and as many steps."""
    params = replace(trained.params, steps=trained.best_step)
    return Training(graph, params, device=device).run(np.empty((0, 2), dtype=np.int64))
