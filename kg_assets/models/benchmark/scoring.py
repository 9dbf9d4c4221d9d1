"""A model of all relations as the benchmark's `Scorer`, or as a PyKEEN model."""

import numpy as np
import torch
from pykeen.models import Model
from pykeen.triples import TriplesFactory
from torch import Tensor

from kg_assets.evaluation.benchmark.scorer import Scorer, Side
from kg_assets.graph.benchmark.indexed import TrainingGraph
from kg_assets.models.architectures import ARCHITECTURES
from kg_assets.models.benchmark.trained import BenchmarkModel, BenchmarkParams
from kg_assets.models.export import restore, with_labels
from kg_assets.models.scoring import PYKEEN_CELLS, tables
from kg_assets.scores import Indices, Matrix


def scorer_of(trained: BenchmarkModel, *, device: str) -> Scorer:
    """The scores of PyKEEN's `predict_t` and `predict_h`. Several threads may call it at once."""
    return scorer_around(restore(trained).to(device), trained.params)


def to_pykeen(trained: BenchmarkModel, graph: TrainingGraph) -> tuple[Model, TriplesFactory]:
    """The model, and the training edges labelled with their ids, as PyKEEN's evaluator takes them."""
    return with_labels(trained, graph.nodes, graph.relations, graph.triples)


def scorer_around(model: Model, params: BenchmarkParams) -> Scorer:
    """A scorer that reads the model's own weights."""
    return _BlockScorer(model, params.model) if params.recipe == "block" else _PykeenScorer(model)


class _BlockScorer:
    def __init__(self, model: Model, name: str) -> None:
        self._sides = ARCHITECTURES[name].sides
        self._layers = model.eval().get_submodule("interaction")
        self._entities = tables(model.entity_representations)
        self._relations = tables(model.relation_representations)

    @torch.inference_mode()
    def __call__(self, side: Side, anchors: Indices, relation: int, candidates: Indices) -> Matrix:
        r = [table[2 * relation + (side == "head")] for table in self._relations]
        return (
            self._sides(self._layers, self._rows(anchors), r, self._rows(candidates)).scores().cpu().numpy()
        )

    def _rows(self, nodes: Indices) -> list[Tensor]:
        rows = torch.tensor(nodes, device=self._entities[0].device)
        return [table.index_select(0, rows) for table in self._entities]


class _PykeenScorer:
    def __init__(self, model: Model) -> None:
        self._model = model

    @torch.no_grad()
    def __call__(self, side: Side, anchors: Indices, relation: int, candidates: Indices) -> Matrix:
        model = self._model
        ids = torch.tensor(candidates, device=model.device)
        columns = [anchors, np.full_like(anchors, relation)]
        questions = torch.tensor(np.column_stack(columns if side == "tail" else columns[::-1]))
        parts = [
            model.predict(part, target=side, full_batch=False, ids=ids)
            for part in torch.split(questions, max(1, PYKEEN_CELLS // len(ids)))
        ]
        return torch.cat(parts).cpu().numpy()
