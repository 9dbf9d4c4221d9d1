"""What tuning and training store. Reading it needs neither torch nor PyKEEN."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal, Protocol

import polars as pl

from kg_assets.scores import Tensors
from kg_assets.settings.training import Recipe


@dataclass(frozen=True, kw_only=True)
class Params:
    """All that decides how one model trains. `Overrides` describes the fields that users can set."""

    table: ClassVar[str] = "training"
    """The table of a settings file that messages send the user to."""

    model: str
    recipe: Recipe
    seed: int
    dimension: int
    steps: int
    learning_rate: float
    batch_size: int
    penalty: float = 0.0
    side_weight: float = 1.0

    @property
    def has_inverses(self) -> bool:
        """Whether each relation has a second row of weights, with which heads are found as tails."""
        return self.model in ("compgcn", "nodepiece")


class Stored(Protocol):
    """What a PyKEEN model is restored from."""

    @property
    def params(self) -> Params: ...
    @property
    def weights(self) -> Tensors: ...
    @property
    def nodes(self) -> pl.DataFrame: ...
    @property
    def relations(self) -> list[str]: ...


@dataclass(frozen=True)
class Trial:
    """How one choice of settings did on validation, at its best step."""

    params: Params
    state: Literal["complete", "pruned", "failed"]
    best_step: int | None = None
    valid_ap: float | None = None
    valid_precision_at_100: float | None = None
    curve: dict[int, float] = field(default_factory=dict)
    """Average precision by step, against which later trials are pruned."""


@dataclass(frozen=True)
class TunedParams:
    params: Params
    trials: pl.DataFrame
    """A row for each trial: `trial`, `state` (complete, pruned or failed), `chosen`, `valid_ap`,
    `valid_precision_at_100`, `best_step`, and the settings that were tried."""


@dataclass(frozen=True, kw_only=True)
class TrainedModel:
    model: str
    params: Params
    weights: Tensors
    """The PyKEEN model's state."""
    nodes: pl.DataFrame
    """`id` and `type`. A node's row is its row in the weights."""
    relations: list[str]
    """In the order of their rows in the weights."""
    n_drugs: int
    n_diseases: int
    target: str
    best_step: int
    """The step that the weights are from."""
    curve: pl.DataFrame
    """`step`, `loss` and `valid_ap`, which is null without validation pairs."""
