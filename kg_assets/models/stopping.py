"""The loop around any learner: checks on validation, early stopping and checkpoints."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl
from pykeen.models import Model

from kg_assets.models.checkpoint import Checkpoint, as_array, as_plain
from kg_assets.models.export import weights_of
from kg_assets.models.scoring import DivergedError
from kg_assets.models.trained import Params
from kg_assets.scores import Indices, Tensors

# A smaller relative gain on validation does not buy more steps.
_WORTHWHILE = 1.002
_ABOVE_CHANCE = 3


class Learner(Protocol):
    model: Model
    interval: int
    """The steps between two checks."""
    patience: int
    """The checks without a gain that end training."""

    def advance(self, steps: int, /) -> float: ...
    def state(self) -> Tensors: ...
    def resume(self, state: Tensors) -> None: ...


class Check(NamedTuple):
    """A point on the learning curve. Without validation edges it has only a loss."""

    step: int
    loss: float
    score: float | None = None
    """What stopping goes by: the average precision of drug-disease pairs, or the MRR over all relations."""
    precision_at_100: float | None = None


@dataclass(frozen=True)
class Validation:
    measure: Callable[[Model], tuple[float, float | None]]
    """A check's `score` and `precision_at_100`."""
    chance: float
    """The score of a model that has learned nothing."""


@dataclass(frozen=True)
class Course:
    """One learner's training, from its first step to its last."""

    learner: Learner
    params: Params
    triples: Indices

    def checks(self, validation: Validation | None, *, earlier: Sequence[Check] = ()) -> Iterator[Check]:
        """Train until the steps run out or validation stops improving, pausing at each check."""
        curve = list(earlier)
        step = curve[-1].step if curve else 0
        while step < self.params.steps and _checks_without_gain(curve, validation) < self.learner.patience:
            steps = min(self.learner.interval, self.params.steps - step)
            step, loss = step + steps, self.learner.advance(steps)
            if not np.isfinite(loss):
                raise DivergedError(self.params.model, table=self.params.table)
            curve.append(Check(step, loss, *(validation.measure(self.learner.model) if validation else ())))
            yield curve[-1]

    def run(
        self, validation: Validation | None, checkpoint: Checkpoint | None
    ) -> tuple[list[Check], Tensors]:
        """The curve, and the weights at its best check: the latest of equals, so unchecked the last."""
        curve: list[Check] = []
        weights: Tensors = {}
        if saved := checkpoint and checkpoint.load():
            self.learner.resume(saved.pop("learner"))
            curve, weights = [Check(*row) for row in as_plain(saved["curve"]["rows"])], saved.pop("best", {})
        for check in self.checks(validation, earlier=curve):
            curve.append(check)
            if check is best_of(curve) and (check.score is not None or check.step == self.params.steps):
                weights = weights_of(self.learner.model, self.params, self.triples)
            if checkpoint and checkpoint.is_due:
                checkpoint.save(
                    {"learner": self.learner.state(), "best": weights, "curve": {"rows": as_array(curve)}}
                )
        if checkpoint:
            checkpoint.delete()
        return curve, weights


def best_of(curve: list[Check]) -> Check:
    return max(curve, key=lambda check: (check.score or 0, check.step))


def as_table(curve: list[Check], *, step: str, score: str) -> pl.DataFrame:
    """The steps, `loss` and the scores, under these names."""
    return pl.DataFrame(
        [(check.step, check.loss, check.score) for check in curve],
        schema={step: pl.Int64, "loss": pl.Float64, score: pl.Float64},
        orient="row",
    )


def _checks_without_gain(curve: Sequence[Check], validation: Validation | None) -> int:
    if validation is None:
        return 0
    # On a large sparse graph a model can sit at chance for many checks before it starts to learn.
    learning = _ABOVE_CHANCE * validation.chance
    to_beat, waited = 0.0, 0
    for score in (check.score or 0 for check in curve):
        if score > to_beat or to_beat < learning:
            to_beat, waited = max(to_beat, score * _WORTHWHILE), 0
        else:
            waited += 1
    return waited
