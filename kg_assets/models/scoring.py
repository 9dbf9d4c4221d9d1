"""Scores for blocks of drugs x diseases."""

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
    model.eval()
    in_blocks = params.recipe == "block"
    rows = max(1, (_BLOCK_CELLS if in_blocks else PYKEEN_CELLS) // divisor // len(tails))
    head_ids, tail_ids = (torch.tensor(nodes, device=model.device) for nodes in (heads, tails))
    scores = np.empty((len(heads), len(tails)), dtype=np.float32)
    for start in range(0, len(heads), rows):
        some = head_ids[start : start + rows]
        if in_blocks:
            block = _block_scores(model, params.model, some, relation, tail_ids)
        else:
            block = model.predict_t(
                torch.stack([some, torch.full_like(some, relation)], dim=1), tails=tail_ids
            )
        scores[start : start + rows] = block.cpu().numpy()
        if not np.isfinite(scores[start : start + rows]).all():
            raise DivergedError(params.model, table=params.table)
    return scores


def tables(representations: Any) -> list[Tensor]:
    """The weights behind a model's entity or relation representations, each of shape: (rows, width)."""
    return [next(representation.parameters()) for representation in representations]


def _block_scores(model: Model, name: str, heads: Tensor, relation: int, tails: Tensor) -> Tensor:
    h, t = ([table[nodes] for table in tables(model.entity_representations)] for nodes in (heads, tails))
    r = [table[relation] for table in tables(model.relation_representations)]
    return ARCHITECTURES[name].sides(model.interaction, h, r, t).scores()
