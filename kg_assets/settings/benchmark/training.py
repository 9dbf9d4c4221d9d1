"""The `[benchmark.training]` table."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from kg_assets.settings.section import Section
from kg_assets.settings.training import (
    BLOCK_MODELS,
    BatchSize,
    Dimension,
    ModelName,
    OverridesTable,
    Seed,
    overrides_for,
)


class BenchmarkOverrides(OverridesTable):
    """Values that replace a model's defaults."""

    dimension: Dimension | None = None
    passes: PositiveInt | None = None
    """The most passes over the training edges."""
    learning_rate: PositiveFloat | None = None
    batch_size: BatchSize | None = None
    """Questions in a step. In PyKEEN's training loop, edges."""
    negatives: Annotated[int, Field(ge=2, le=2**16)] | None = None
    """Block training only: the nodes that a step draws as wrong answers."""
    penalty: NonNegativeFloat | None = None
    """Block training only: the strength of the penalty."""


class BenchmarkModelSettings(Section):
    """All the settings that affect one model, and no others."""

    model: str
    seed: int
    overrides: BenchmarkOverrides


class BenchmarkTraining(Section):
    seed: Seed = 0
    overrides: dict[ModelName, BenchmarkOverrides] = Field(default_factory=dict)
    """By model. Those under `all` apply to every model that does not give its own."""

    def for_model(self, name: str) -> BenchmarkModelSettings:
        unused = {} if name in BLOCK_MODELS else {"negatives": None, "penalty": None}
        overrides = BenchmarkOverrides(**overrides_for(name, self.overrides) | unused)
        return BenchmarkModelSettings(model=name, seed=self.seed, overrides=overrides)
