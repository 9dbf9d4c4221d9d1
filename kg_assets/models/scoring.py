"""Scores for blocks of drugs x diseases."""

import math
from typing import Any

import numpy as np
import torch
from pykeen.models import Model
from torch import Tensor

from kg_assets.errors import UserError
from kg_assets.models.architectures import ARCHITECTURES
from kg_assets.models.device import shrinking
from kg_assets.models.export import restore
from kg_assets.models.trained import Params, TrainedModel
from kg_assets.scores import Indices, Matrix

_BLOCK_CELLS = 2**21
# PyKEEN's own scoring holds a vector, or for some models a matrix, for every pair.
PYKEEN_CELLS = 2**13


class DivergedError(UserError):
    def __init__(self, model: str, *, table: str = "training") -> None:
        super().__init__(
            f"{model} gave scores that are NaN or infinite. "
            f"Lower 'learning_rate' under [{table}.overrides.{model}], or leave the model out."
        )


def score_matrix(trained: TrainedModel, *, device: str) -> Matrix:
    """The PyKEEN model's score for every drug x disease pair."""
    return score_block(
        restore(trained).to(device),
        trained.params,
        heads=np.arange(trained.n_drugs),
        relation=trained.relations.index(trained.target),
        tails=trained.n_drugs + np.arange(trained.n_diseases),
    )


def score_block(model: Model, params: Params, *, heads: Indices, relation: int, tails: Indices) -> Matrix:
    """shape: (heads, tails)"""
    return shrinking(
        lambda divisor: _score_in_parts(model, params, heads, relation, tails, divisor), table=params.table
    )


@torch.no_grad()
def _score_in_parts(
    model: Model, params: Params, heads: Indices, relation: int, tails: Indices, divisor: int
) -> Matrix:
    if model.training:
        model.eval()
    in_blocks = params.recipe == "block"
    rows = max(1, (_BLOCK_CELLS if in_blocks else PYKEEN_CELLS) // divisor // len(tails))
    entities = tables(model.entity_representations) if in_blocks else []
    device = entities[0].device if in_blocks else model.device
    head_ids, tail_ids = (torch.tensor(nodes, device=device) for nodes in (heads, tails))
    t = [table.index_select(0, tail_ids) for table in entities]

    def part(some: Tensor) -> Matrix:
        if in_blocks:
            h = [table.index_select(0, some) for table in entities]
            r = [table[relation] for table in tables(model.relation_representations)]
            block = ARCHITECTURES[params.model].sides(model.interaction, h, r, t).scores()
        else:
            block = model.predict_t(
                torch.stack([some, torch.full_like(some, relation)], dim=1), tails=tail_ids
            )
        if not math.isfinite(block.sum()):
            raise DivergedError(params.model, table=params.table)
        return block.contiguous().cpu().numpy()

    if len(heads) <= rows:
        return part(head_ids)
    scores = np.empty((len(heads), len(tails)), dtype=np.float32)
    for start in range(0, len(heads), rows):
        scores[start : start + rows] = part(head_ids[start : start + rows])
    return scores


def tables(representations: Any) -> list[Tensor]:
    """The weights behind a model's entity or relation representations, each of shape: (rows, width)."""
    return [next(representation.parameters()) for representation in representations]
