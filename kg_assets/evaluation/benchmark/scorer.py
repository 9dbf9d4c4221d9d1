"""All that the benchmark asks of a model."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeAlias

import numpy as np

from kg_assets.errors import UserError
from kg_assets.scores import Indices, Matrix

Side: TypeAlias = Literal["head", "tail"]
"""The end of an edge that is to be found."""

SIDES: tuple[Side, Side] = ("head", "tail")

Against: TypeAlias = Literal["all", "type"]
"""What an answer is ranked against: every node, or the nodes of its own type."""


class Scorer(Protocol):
    def __call__(self, side: Side, anchors: Indices, relation: int, candidates: Indices) -> Matrix:
        """Each candidate's score at `side` of an edge whose other end is the anchor. Higher is likelier.

        Anchors and candidates come in any order, and may repeat.

        shape: (anchors, candidates)
        """


class Panel(Protocol):
    def __call__(self, side: Side, anchors: Indices, relation: int, candidates: Indices) -> Sequence[Matrix]:
        """The blocks of several scorers that share their work."""


def alone(scorer: Scorer) -> Panel:
    return lambda side, anchors, relation, candidates: [scorer(side, anchors, relation, candidates)]


def ends(edges: Indices, side: Side) -> tuple[Indices, Indices]:
    """The anchors and the answers of edges of shape (n, 3)."""
    return (edges[:, 0], edges[:, 2]) if side == "tail" else (edges[:, 2], edges[:, 0])


def require_finite(scores: Matrix) -> None:
    if not np.isfinite(scores).all():
        raise UserError(
            "A model gave NaN or infinite scores, which cannot be ranked. If its training diverged, lower "
            "its learning rate. To rule a candidate out, give it a low finite score."
        )
