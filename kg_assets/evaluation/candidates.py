"""The pairs that a ranking is made of."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from kg_assets.graph.indexed import KnownGraph, Splits, as_pairs
from kg_assets.scores import Indices, Matrix, Pairs

HeldOut: TypeAlias = Literal["valid", "test"]
CandidateSet: TypeAlias = Literal["all", "paper", "unseen"]


class View(NamedTuple):
    """One of the rankings that every ranker is evaluated on."""

    split: HeldOut
    candidates: CandidateSet

    def key(self, ranker: str) -> str:
        """The name of a ranker's block of scores for this view."""
        return f"{ranker}.{self.split}.{self.candidates}"


@dataclass(frozen=True)
class Candidates:
    """A block of drugs x diseases, less the pairs that are already known.

    A *cell* is a position in the flattened block.
    """

    drugs: Indices
    diseases: Indices
    excluded: Indices
    """The cells that are not candidates, sorted."""
    hits: Indices
    """The cells of the held-out pairs, sorted."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.drugs), len(self.diseases)

    @property
    def count(self) -> int:
        return len(self.drugs) * len(self.diseases) - len(self.excluded)

    def take(self, scores: Matrix) -> Matrix:
        """A copy of this block of a score matrix, with -inf for the pairs that are not candidates."""
        block = scores.copy() if scores.shape == self.shape else scores[np.ix_(self.drugs, self.diseases)]
        np.put(block, self.excluded, -np.inf)
        return block

    def pairs(self, cells: Indices) -> Pairs:
        rows, columns = np.divmod(cells, len(self.diseases))
        return np.column_stack([self.drugs[rows], self.diseases[columns]])


def candidates_among(graph: KnownGraph, held_out: Pairs, *, drugs: Indices, diseases: Indices) -> Candidates:
    """The unknown pairs of these sorted drugs and diseases."""

    def cells(pairs: Pairs) -> Indices:
        inside = pairs[np.isin(pairs[:, 0], drugs) & np.isin(pairs[:, 1], diseases)]
        rows, columns = np.searchsorted(drugs, inside[:, 0]), np.searchsorted(diseases, inside[:, 1])
        return np.unique(rows * len(diseases) + columns)

    known = cells(np.concatenate([graph.pairs, as_pairs(graph.annotations, graph.n_drugs)]))
    return Candidates(drugs, diseases, known, np.setdiff1d(cells(held_out), known, assume_unique=True))


def all_candidates(graph: KnownGraph, held_out: Pairs) -> Candidates:
    """Every drug x every disease: what a real screen faces."""
    return candidates_among(
        graph, held_out, drugs=np.arange(graph.n_drugs), diseases=np.arange(graph.n_diseases)
    )


def paper_candidates(graph: KnownGraph, held_out: Pairs) -> Candidates:
    """The held-out pairs' drugs x their diseases, as in the paper. This flatters every ranker."""
    return candidates_among(
        graph, held_out, drugs=np.unique(held_out[:, 0]), diseases=np.unique(held_out[:, 1])
    )


def candidate_sets(splits: Splits) -> tuple[CandidateSet, ...]:
    """`unseen` exists only where whole drugs or diseases are held out."""
    return ("all", "paper", "unseen") if splits.unseen else ("all", "paper")


def known_before(splits: Splits, split: HeldOut) -> KnownGraph:
    return splits.known("train" if split == "valid" else "valid")


def candidates(splits: Splits, split: HeldOut, kind: CandidateSet) -> Candidates:
    """The candidates for a split, which never include a pair of an earlier split."""
    graph, held_out = known_before(splits, split), splits.pairs(split)
    if kind == "all":
        return all_candidates(graph, held_out)
    if kind == "paper":
        return paper_candidates(graph, held_out)
    drugs = np.unique(held_out[:, 0]) if splits.unseen == "drug" else np.arange(graph.n_drugs)
    diseases = np.unique(held_out[:, 1]) if splits.unseen == "disease" else np.arange(graph.n_diseases)
    return candidates_among(graph, held_out, drugs=drugs, diseases=diseases)


def views(splits: Splits) -> dict[View, Candidates]:
    held_out: tuple[HeldOut, ...] = ("valid", "test")
    return {
        View(split, kind): candidates(splits, split, kind)
        for split in held_out
        for kind in candidate_sets(splits)
    }
