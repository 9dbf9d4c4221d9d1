"""What a measured run is given, and what it leaves."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

Task: TypeAlias = Literal["hetionet", "openbiolink"]
Peer: TypeAlias = Literal["stock", "pykeen", "torchkge"]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How a peer trains one model."""

    dimension: int
    """Real values in an entity's embedding. For `stock` it is PyKEEN's, which may count complex ones."""
    loop: str = "slcwa"
    loss: str = "crossentropy"
    margin: float = 9.0
    optimizer: str = "adam"
    learning_rate: float = 0.01
    anneal: bool = False
    """Lower the rate in a straight line, to zero at the end of the budget."""
    halving_seconds: float | None = None
    """Lower the rate as 1 / (1 + time / halving_seconds), so that a trial is the start of the full run."""
    batch_size: int = 1024
    sub_batch_size: int | None = None
    """Rows of a batch whose gradient is computed at once."""
    negatives: int = 8
    typed_negatives: bool = False
    inverse_triples: bool = False
    penalty: float = 0.0
    """The strength of the L2 penalty, against the loss summed over an epoch."""
    target_copies: int = 1
    """How often each edge of the target relation appears in an epoch."""

    def rate_at(self, seconds: float, *, budget: float) -> float:
        if self.anneal:
            return self.learning_rate * max(0.0, 1 - seconds / budget)
        return self.learning_rate / (1 + seconds / (self.halving_seconds or float("inf")))


@dataclass(frozen=True, kw_only=True)
class Job:
    task: Task
    work: Literal["stock", "pykeen", "torchkge", "ours", "evaluation", "scoring"]
    model: str
    split: Path
    """The arrays that every side trains and validates on."""
    seconds: float = 0.0
    recipe: Recipe | None = None
    goal: float | None = None
    """The validation quality at which to stop early."""
    trial: bool = False
    """A trial is judged on validation alone."""


class Point(NamedTuple):
    seconds: float
    quality: float


@dataclass(frozen=True)
class Run:
    curve: list[Point] = field(default_factory=list)
    figures: dict[str, float] = field(default_factory=dict)

    @property
    def best(self) -> Point:
        """The earliest of equals."""
        return max(self.curve, key=lambda point: point.quality)

    def seconds_to(self, quality: float) -> float | None:
        return next((point.seconds for point in self.curve if point.quality >= quality), None)
