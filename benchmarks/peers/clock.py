"""The one clock that times every side: process CPU time, stopped during validation."""

import gc
import time
from collections.abc import Callable

from benchmarks.peers.jobs import Point


class Finished(Exception):
    """Ends a training loop from inside, even in mid-epoch."""


class Clock:
    def __init__(self, seconds: float, *, validation_share: float, goal: float | None = None) -> None:
        """Validation comes as often as `validation_share` of the training time pays for."""
        self.curve: list[Point] = []
        self._seconds, self._share, self._goal = seconds, validation_share, goal
        self._due = 0.0
        # PyKEEN collects garbage after each epoch, which should not be charged for what imports left.
        gc.collect()
        gc.freeze()
        self._start = time.process_time()

    @property
    def elapsed(self) -> float:
        return time.process_time() - self._start

    def tick(self, validate: Callable[[], float]) -> None:
        """Call after every step."""
        now = self.elapsed
        if now < min(self._due, self._seconds):
            return
        quality = validate()
        self.curve.append(Point(now, quality))
        cost = self.elapsed - now
        self._start += cost
        self._due = now + max(cost / self._share, now / 200)
        if now >= self._seconds or (self._goal is not None and quality >= self._goal):
            raise Finished
