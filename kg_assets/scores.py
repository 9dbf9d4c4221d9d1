"""The array types that pass between stages."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

_LONGEST_RUN = 128

Matrix: TypeAlias = NDArray[np.float32]
"""A score for every pair, shape: (drugs, diseases). Higher is better."""

Matrices: TypeAlias = Mapping[str, Matrix]
"""Score matrices by ranker. A lookup may read or compute its matrix, so hold one at a time."""

Pairs: TypeAlias = NDArray[np.int64]
"""The (row, column) of drug-disease pairs in a `Matrix`, shape: (n, 2)."""

Indices: TypeAlias = NDArray[np.int64]

Tensors: TypeAlias = dict[str, NDArray[np.generic]]
"""Named arrays, stored as safetensors."""


class OnDemand(Mapping[str, T], Generic[T]):
    """A mapping that makes a value at each lookup and keeps none: ten matrices may not fit in memory."""

    def __init__(self, keys: Iterable[str], make: Callable[[str], T]) -> None:
        self._keys = tuple(keys)
        self._make = make

    def __getitem__(self, key: str) -> T:
        if key not in self._keys:
            raise KeyError(key)
        return self._make(key)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


def best_cells(block: Matrix, count: int) -> Indices:
    """The flat positions of the `count` highest finite scores, best first, ties in order of position."""
    flat = block.ravel()
    count = min(count, len(flat))
    # At least `count` scores reach the floor, and few pass it. Partitioning them all is slow on many ties.
    runs = np.arange(0, len(flat), min(len(flat) // count, _LONGEST_RUN))
    floor = np.partition(np.maximum.reduceat(flat, runs), -count)[-count]
    above = np.flatnonzero(flat > floor)
    best = above[np.argsort(-flat[above], kind="stable")[:count]]
    if len(best) == count or floor == -np.inf:
        return best
    return np.concatenate([best, np.flatnonzero(flat == floor)[: count - len(best)]])


def places_by_value(values: Indices) -> list[Indices]:
    """Where each distinct value stands, from the lowest value up."""
    order = np.argsort(values, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(values[order])) + 1) if len(values) else []
