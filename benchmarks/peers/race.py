"""Two learning curves compared at one quality."""

from dataclasses import dataclass
from typing import Self

from benchmarks.peers.jobs import Run


@dataclass(frozen=True)
class Race:
    quality: float
    budget: float
    peer_seconds: float | None
    our_seconds: float | None
    """None for a side that never got there."""

    @classmethod
    def to(cls, quality: float, *, peer: Run, ours: Run, budget: float) -> Self:
        return cls(quality, budget, peer.seconds_to(quality), ours.seconds_to(quality))

    @property
    def ratio(self) -> float:
        """A lower bound if the peer never got there, and 0 if kg-assets never did."""
        return (self.peer_seconds or self.budget) / self.our_seconds if self.our_seconds else 0.0

    @property
    def ratio_text(self) -> str:
        if not self.our_seconds:
            return "not reached"
        return f"{'' if self.peer_seconds else 'over '}{self.ratio:,.1f}x"

    def cells(self) -> list[str]:
        """The quality, each side's seconds, and their ratio."""
        times = [f"{it:.2f}" if it else "never" for it in (self.peer_seconds, self.our_seconds)]
        return [f"{self.quality:.4f}", *times, self.ratio_text]
