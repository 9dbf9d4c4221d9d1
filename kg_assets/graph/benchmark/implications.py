"""Which edges can be read off which, through any chain of links between relations."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kg_assets.graph.benchmark.indexed import RelationLink, Triples
from kg_assets.graph.benchmark.keys import Keys, among, distinct
from kg_assets.scores import Indices

KINDS = ("repeat", "reverse", "inverse", "super-relation")
"""From the most direct. A chain of links is of the kind of its least direct link."""
_REPEAT, _PARENT = 0, len(KINDS) - 1
NO_LEAK = -1


@dataclass(frozen=True, order=True)
class _Clue:
    """An edge of this relation on the same two nodes gives an edge away."""

    kind: int
    detected: bool
    relation: int
    turned: bool

    @property
    def leak(self) -> int:
        return 2 * self.kind + self.detected

    def keys(self, triples: Triples, keys: Keys) -> Indices:
        head, _, tail = (triples[:, ::-1] if self.turned else triples).T
        return keys.key(head, self.relation, tail)


class Implications:
    def __init__(self, links: list[RelationLink], relations: list[str], keys: Keys) -> None:
        self.keys = keys
        into = defaultdict(list)
        for link in links:
            into[link.implied].append(link)
        numbers = {name: number for number, name in enumerate(relations)}
        self._clues = [_clues(name, into, numbers) for name in relations]

    def leaks(self, triples: Triples, known: Indices) -> Indices:
        """The most direct way to read each edge off the sorted keys, for `leak_name`; or `NO_LEAK`."""
        found = np.full(len(triples), NO_LEAK)
        for relation, rows in _by_relation(triples):
            for clue in self._clues[relation]:
                leaks = among(clue.keys(triples[rows], self.keys), known)
                found[rows[leaks]] = clue.leak
                rows = rows[~leaks]
        return found

    def units(self, triples: Triples) -> Indices:
        """A key for each edge, which it shares with its mirror image and its inverse."""
        units = self.keys.of(triples)
        for rows, twins, _ in self._twins(triples):
            units[rows] = np.minimum(units[rows], twins)
        return units

    def with_twins(self, triples: Triples) -> Indices:
        """The sorted keys of these edges, their mirror images and their inverses."""
        return distinct(self.keys.of(triples), *(twins for _, twins, _ in self._twins(triples)))

    def twins_among(self, triples: Triples) -> Indices:
        """As `leaks`, for the mirror image or inverse that each of these sorted edges has among them."""
        keys, found = self.keys.of(triples), np.full(len(triples), NO_LEAK)
        for rows, twins, clue in self._twins(triples):
            found[rows[among(twins, keys) & (twins != keys[rows]) & (found[rows] == NO_LEAK)]] = clue.leak
        return found

    def _twins(self, triples: Triples) -> Iterator[tuple[Indices, Indices, _Clue]]:
        for relation, rows in _by_relation(triples):
            for clue in self._clues[relation]:
                if _REPEAT < clue.kind < _PARENT:
                    yield rows, clue.keys(triples[rows], self.keys), clue


def leak_name(leak: int) -> str:
    kind, detected = divmod(leak, 2)
    return KINDS[kind] + (" (detected)" if detected else "")


def _clues(relation: str, into: dict[str, list[RelationLink]], numbers: dict[str, int]) -> list[_Clue]:
    """Every way to read off an edge of a relation. The first is the edge itself."""
    best = {(relation, False): (_REPEAT, False)}
    pending = list(best)
    while pending:
        name, turned = state = pending.pop()
        kind, detected = best[state]
        for link in into[name]:
            way = (max(kind, KINDS.index(link.kind)), detected or link.detected)
            for turn in (False, True) if KINDS.index(link.kind) == _PARENT else (not turned,):
                if (link.source, turn) not in best or way < best[link.source, turn]:
                    best[link.source, turn] = way
                    pending.append((link.source, turn))
    return sorted(_Clue(*way, numbers[name], turn) for (name, turn), way in best.items() if name in numbers)


def _by_relation(triples: Triples) -> Iterator[tuple[int, Indices]]:
    # NumPy sorts 16-bit numbers in linear time.
    order = np.argsort(triples[:, 1].astype(np.uint16), kind="stable")
    sizes = np.bincount(triples[:, 1])
    ends = np.cumsum(sizes)
    for relation in np.flatnonzero(sizes):
        yield int(relation), order[ends[relation] - sizes[relation] : ends[relation]]
