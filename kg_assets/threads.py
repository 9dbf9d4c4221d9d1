"""NumPy and torch calls side by side, which let go of the interpreter's lock."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_threads(work: Callable[[Job], Result], jobs: Sequence[Job], threads: int) -> list[Result]:
    """One thread is the caller's own, whose settings (such as torch.no_grad) then hold."""
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, jobs) if threads > 1 else map(work, jobs))
