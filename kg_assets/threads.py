"""How array work is spread over the cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import TypeVar

from threadpoolctl import threadpool_limits

Job = TypeVar("Job")
Result = TypeVar("Result")

_LEAST_SIDE = 1000


def in_threads(work: Callable[[Job], Result], jobs: Sequence[Job], threads: int) -> list[Result]:
    """One thread is the caller's own, whose settings (such as torch.no_grad) then hold."""
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, jobs) if threads > 1 else map(work, jobs))


def blas_threads_for(side: int) -> AbstractContextManager[object]:
    """One thread for small matrices, where more only wait for each other: on a busy machine, for seconds."""
    limits: AbstractContextManager[object] = threadpool_limits(1 if side < _LEAST_SIDE else None, "blas")
    return limits
