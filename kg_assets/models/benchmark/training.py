"""Training on all relations, with early stopping on the filtered MRR of validation edges."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pykeen.models import Model

from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.ranks import filtered_ranks
from kg_assets.graph.benchmark.indexed import TrainingGraph, Triples
from kg_assets.models.benchmark.defaults import default_params
from kg_assets.models.benchmark.learner import SoftmaxLearner
from kg_assets.models.benchmark.scoring import scorer_around
from kg_assets.models.benchmark.trained import BenchmarkModel, BenchmarkParams
from kg_assets.models.benchmark.validation import stopping_edges
from kg_assets.models.checkpoint import Checkpoint
from kg_assets.models.device import shrinking
from kg_assets.models.export import new_model, numbered_factory
from kg_assets.models.loop_learner import LoopLearner
from kg_assets.models.stopping import Check, Course, Validation, as_table, best_of
from kg_assets.settings.benchmark.training import BenchmarkTraining


class TrainingOnAll:
    """One model being trained."""

    def __init__(
        self, graph: TrainingGraph, params: BenchmarkParams, *, device: str, divisor: int = 1
    ) -> None:
        """`divisor` makes each step's block that many times smaller."""
        self._graph = graph
        self._params = params
        factory = numbered_factory(
            params, graph.triples, nodes=len(graph.nodes), relations=len(graph.relations)
        )
        model = new_model(params, factory).to(device)
        learner = (
            SoftmaxLearner(model, params, graph.triples, divisor=divisor)
            if params.recipe == "block"
            else LoopLearner(model, params, factory, divisor=divisor)
        )
        self._course = Course(learner, params, graph.triples)
        self.scorer = scorer_around(learner.model, params)
        """Scores with the weights of the latest check."""

    def checks(self, valid: Triples) -> Iterator[Check]:
        """Train until the passes run out or validation stops improving, pausing at each check."""
        return self._course.checks(self._validation(valid))

    def run(self, valid: Triples, checkpoint: Checkpoint | None) -> BenchmarkModel:
        curve, weights = self._course.run(self._validation(valid), checkpoint)
        return BenchmarkModel(
            model=self._params.model,
            params=self._params,
            weights=weights,
            nodes=self._graph.nodes.select("id", "type"),
            relations=self._graph.relations,
            best_pass=best_of(curve).step,
            curve=as_table(curve, step="pass", score="valid_mrr"),
        )

    def _validation(self, valid: Triples) -> Validation | None:
        if not len(valid):
            return None
        nodes = len(self._graph.nodes)
        known = KnownEdges.of(self._graph.nodes, self._graph.triples, valid)
        sample = stopping_edges(self._graph, valid, self._params)

        def measure(_: Model) -> tuple[float, None]:
            return float(np.mean(1 / filtered_ranks(self.scorer, sample, known))), None

        return Validation(measure, chance=float(np.mean(1 / np.arange(1, nodes + 1))))


def train_on_all(
    graph: TrainingGraph,
    valid: Triples,
    *,
    model: str,
    settings: BenchmarkTraining,
    device: str,
    checkpoint: Path | None = None,
) -> BenchmarkModel:
    """The model at its best check on `valid`, or if that is empty after its last pass.

    Long training keeps its state in the file `checkpoint`, which must be for these inputs alone.
    """
    params = default_params(graph, settings.for_model(model))
    saved = Checkpoint(checkpoint) if checkpoint else None
    return shrinking(
        lambda divisor: TrainingOnAll(graph, params, device=device, divisor=divisor).run(valid, saved),
        table=params.table,
    )
