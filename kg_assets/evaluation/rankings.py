"""Every ranker's scores behind one lookup."""

from collections.abc import Callable
from dataclasses import dataclass

from kg_assets.evaluation.candidates import Candidates, View
from kg_assets.scores import Matrices, Matrix

DEFAULT_RANKER = "ensemble-auto"


@dataclass(frozen=True)
class Ensembles:
    members: dict[str, list[str]]
    """What each ensemble is made of."""
    matrices: Matrices
    """The ensembles that give a pair one score, whatever it competes with."""
    blocks: Matrices
    """The paper's ensembles, whose cut depends on the candidates: a block for each `View.key`."""


@dataclass(frozen=True)
class Rankings:
    ensembles: Ensembles
    models: Matrices
    baselines: Matrices

    @property
    def rankers(self) -> list[str]:
        return [*self.ensembles.members, *self.models, *self.baselines]

    def blocks(self, ranker: str) -> Callable[[View, Candidates], Matrix]:
        """A function that gives the ranker's scores of a view's candidates, as `Candidates.take` does."""
        for matrices in (self.ensembles.matrices, self.models, self.baselines):
            if ranker in matrices:
                scores = matrices[ranker]
                return lambda _, candidates: candidates.take(scores)
        return lambda view, candidates: candidates.take(self.ensembles.blocks[view.key(ranker)])
