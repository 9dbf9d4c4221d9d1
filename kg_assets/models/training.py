"""Training with early stopping, and retraining on more edges."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from pykeen.models import Model

from kg_assets.evaluation.candidates import Candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.graph.indexed import KnownGraph
from kg_assets.models.block_learner import BlockLearner
from kg_assets.models.checkpoint import Checkpoint
from kg_assets.models.device import shrinking
from kg_assets.models.export import new_model, numbered_factory, relations_of, triples_of
from kg_assets.models.loop_learner import LoopLearner
from kg_assets.models.scoring import score_block
from kg_assets.models.stopping import Check, Course, Validation, as_table, best_of
from kg_assets.models.trained import Params, TrainedModel, TunedParams
from kg_assets.models.validation import stopping_candidates
from kg_assets.scores import Pairs


class Training:
    """One model being trained."""

    def __init__(self, graph: KnownGraph, params: Params, *, device: str, divisor: int) -> None:
        """`divisor` makes each step's block that many times smaller."""
        self._graph = graph
        self._params = params
        self._relations = relations_of(graph)
        self._target = self._relations.index(graph.target)
        triples = triples_of(graph, self._relations)
        factory = numbered_factory(params, triples, nodes=len(graph.nodes), relations=len(self._relations))
        model = new_model(params, factory).to(device)
        learner = (
            BlockLearner(model, params, graph, triples, target=self._target, divisor=divisor)
            if params.recipe == "block"
            else LoopLearner(model, params, factory, divisor=divisor)
        )
        self._course = Course(learner, params, triples)

    def checks(self, valid: Pairs) -> Iterator[Check]:
        """Train until the steps run out or validation stops improving, pausing at each check."""
        return self._course.checks(self._validation(valid))

    def _validation(self, valid: Pairs) -> Validation | None:
        candidates = stopping_candidates(self._graph, valid)
        if candidates is None:
            return None
        return Validation(partial(self._validate, candidates), len(candidates.hits) / candidates.count)

    def _validate(self, candidates: Candidates, model: Model) -> tuple[float, float | None]:
        scores = score_block(
            model,
            self._params,
            heads=candidates.drugs,
            relation=self._target,
            tails=self._graph.n_drugs + candidates.diseases,
        )
        ranks = HitRanks.of(candidates.take(scores), candidates)
        return ranks.average_precision(), ranks.precision_at(100) if candidates.count >= 100 else None

    def run(self, valid: Pairs, checkpoint: Checkpoint | None) -> TrainedModel:
        """The model at its best check: the latest of equals, and the last without validation pairs."""
        curve, weights = self._course.run(self._validation(valid), checkpoint)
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
            curve=as_table(curve, step="step", score="valid_ap"),
        )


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
