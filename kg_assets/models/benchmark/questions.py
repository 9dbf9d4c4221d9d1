"""The batches that a step learns from: questions with some of their answers, and shared wrong answers.

A question is an anchor node and a relation or its inverse. Each edge answers two.
"""

from dataclasses import dataclass

import numpy as np

from kg_assets.models.batches import Floats
from kg_assets.scores import Indices

# Answers that share one row of scores against the negatives, which is most of a step's cost.
ANSWERS = 8
_DEGREE_POWER = 0.5
# Past this many, a hub's answers may be drawn as negatives, so that a step's cost stays bounded.
_MOST_KNOWN = 1024
# A kernel is compiled and kept for each shape of block, so the negatives are padded to a few lengths.
_PADDING_STEP = 64
RULED_OUT = -1e9
"""A logit that counts for nothing."""


@dataclass(frozen=True, kw_only=True)
class Batch:
    anchors: Indices
    """shape: (questions,)"""
    relations: Indices
    """Sorted rows of the relation tables, shape: (questions,)"""
    totals: Indices
    """How many answers each question has in the whole graph, shape: (questions,)"""
    answers: Indices
    askers: Indices
    """The place of each answer's question, shape: (answers,)"""
    negatives: Indices
    """Shared by all questions. They are distinct, but for padding at the end that is ruled out."""
    log_weights: Floats
    """The logarithm of how many nodes each negative stands for, shape: (negatives,)"""
    known: Indices
    """The positions in the flattened questions x negatives that are edges after all."""
    own: Indices
    """The places of the questions whose anchor is a negative for them alone."""


class Questions:
    """Every edge in both directions, in bundles of a question and at most `ANSWERS` of its answers."""

    def __init__(self, triples: Indices, *, nodes: int, size: int, negatives: int, seed: int) -> None:
        """A batch has about `size` bundles."""
        self._nodes, self._seed, self._negatives = nodes, seed, negatives
        # Answers are bundled in a random order of the nodes, which does not depend on the order of the rows.
        shuffled = np.random.default_rng(seed).permutation(nodes)
        places = np.argsort(shuffled)
        answers = np.concatenate([triples[:, 2], triples[:, 0]])
        keys = np.sort(_questions(triples, nodes) * nodes + places[answers])
        self._answers = shuffled[keys % nodes]
        self._questions, self._first, self._totals = np.unique(
            keys // nodes, return_index=True, return_counts=True
        )
        self._askers, parts = _runs(-(-self._totals // ANSWERS))
        self._starts = np.append(self._first[self._askers] + ANSWERS * parts, len(keys))
        self.batches = -(-len(self._askers) // size)
        """In one pass."""
        self._order = (-1, self._askers)

        chances = (np.bincount(self._answers, minlength=nodes) + 1.0) ** _DEGREE_POWER
        self._chances = chances / chances.sum()
        self._bounds = self._chances.cumsum()[:-1]
        self._columns = np.full(nodes, -1)

    def batch(self, step: int) -> Batch:
        """The same for the same step, whatever was drawn before."""
        passes, part = divmod(step, self.batches)
        if self._order[0] != passes:
            self._order = (
                passes,
                np.random.default_rng([self._seed, 0, passes]).permutation(len(self._askers)),
            )
        bundles = np.sort(self._order[1][part :: self.batches])
        questions = self._askers[bundles]
        relations, anchors = np.divmod(self._questions[questions], self._nodes)
        askers, places = _runs(self._starts[bundles + 1] - self._starts[bundles])
        negatives, log_weights = self._draw(np.random.default_rng([self._seed, 1, step]))
        padding = (min(self._negatives, self._nodes) - len(negatives)) % _PADDING_STEP
        return Batch(
            anchors=anchors,
            relations=relations,
            totals=self._totals[questions],
            answers=self._answers[self._starts[bundles][askers] + places],
            askers=askers,
            negatives=np.pad(negatives, (0, padding), "edge"),
            log_weights=np.pad(log_weights, (0, padding), constant_values=RULED_OUT),
            known=self._known(questions, negatives, width=len(negatives) + padding),
            # A node is most like itself, so it would often come first, and a sample would seldom show that.
            own=np.arange(len(anchors) if len(negatives) < self._nodes else 0),
        )

    def _draw(self, random: np.random.Generator) -> tuple[Indices, Floats]:
        """Every node, or evenly spaced draws, so that each type of node has its share in every step."""
        if self._nodes <= self._negatives:
            return np.arange(self._nodes), np.zeros(self._nodes, dtype=np.float32)
        marks = (np.arange(self._negatives) + random.random(self._negatives)) / self._negatives
        nodes, counts = np.unique(np.searchsorted(self._bounds, marks), return_counts=True)
        return nodes, np.log(counts / (self._negatives * self._chances[nodes])).astype(np.float32)

    def _known(self, questions: Indices, negatives: Indices, *, width: int) -> Indices:
        if len(negatives) == self._nodes:
            # A softmax over every node generalizes better when the answers compete. In a sample, an answer
            # that was drawn would stand for many nodes.
            return np.empty(0, dtype=np.int64)
        rows, places = _runs(np.minimum(self._totals[questions], _MOST_KNOWN))
        self._columns[negatives] = np.arange(len(negatives))
        columns = self._columns[self._answers[self._first[questions][rows] + places]]
        self._columns[negatives] = -1
        cells: Indices = (rows * width + columns)[columns >= 0]
        return cells


def answers_per_bundle(triples: Indices, *, nodes: int) -> float:
    totals = np.unique(_questions(triples, nodes), return_counts=True)[1]
    return float(totals.sum() / np.ceil(totals / ANSWERS).sum())


def _questions(triples: Indices, nodes: int) -> Indices:
    """The relation row and the anchor as one number: for each edge's tail, and then for each edge's head."""
    heads, relations, tails = triples.T
    return np.concatenate([2 * relations * nodes + heads, (2 * relations + 1) * nodes + tails])


def _runs(lengths: Indices) -> tuple[Indices, Indices]:
    """For runs of these lengths laid end to end, each element's run and its place in that run."""
    runs = np.repeat(np.arange(len(lengths)), lengths)
    return runs, np.arange(len(runs)) - (lengths.cumsum() - lengths)[runs]
