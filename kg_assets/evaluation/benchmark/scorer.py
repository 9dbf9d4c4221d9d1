"""All that the benchmark asks of a model."""

from typing import Literal, Protocol, TypeAlias

from kg_assets.scores import Indices, Matrix

Side: TypeAlias = Literal["head", "tail"]
"""The end of an edge that is to be found."""


class Scorer(Protocol):
    def __call__(self, side: Side, anchors: Indices, relation: int, candidates: Indices) -> Matrix:
        """Each candidate's score at `side` of an edge whose other end is the anchor. Higher is likelier.

        shape: (anchors, candidates)
        """
