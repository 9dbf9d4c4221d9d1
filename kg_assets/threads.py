"""NumPy and SciPy calls side by side. They let go of the interpreter's lock, but use one core each."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


@cache
def cores() -> int:
    """Those that this process may use."""
    from joblib import cpu_count

    return int(cpu_count())


def in_threads(
    work: Callable[[Job], Result], jobs: Sequence[Job], threads: int | None = None
) -> list[Result]:
    """By default on every core. One thread is the caller's, whose settings (such as no_grad) then hold."""
    threads = threads or cores()
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, jobs) if threads > 1 else map(work, jobs))
