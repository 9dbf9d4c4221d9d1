"""The `[training]` table: which models to train, and how."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from kg_assets.settings.section import Section
from kg_assets.settings.spelling import did_you_mean

PAPER_MODELS = (
    "rescal",
    "transe",
    "distmult",
    "ermlp",
    "transh",
    "complex",
    "hole",
    "conve",
    "rotate",
    "mure",
)
BLOCK_MODELS = PAPER_MODELS
"""Those with an entry in `ARCHITECTURES`. They are listed here so that reading settings imports no torch."""
EVERY_MODEL = "all"

Recipe: TypeAlias = Literal["block", "paper"]


def _model_name(given: str) -> str:
    """Names become partition keys and file names, so they hold only letters and digits."""
    name = re.sub(r"[-_ ]", "", given).lower()
    if not re.fullmatch(r"[a-z][a-z0-9]{0,63}", name):
        raise ValueError(f"{given!r} is not a model's name. Use a PyKEEN model, such as 'mure' or 'tucker'.")
    return name


ModelName: TypeAlias = Annotated[str, AfterValidator(_model_name)]
Models: TypeAlias = Annotated[
    tuple[ModelName, ...], Field(min_length=1), AfterValidator(lambda models: tuple(dict.fromkeys(models)))
]


Dimension: TypeAlias = Annotated[int, Field(ge=4, le=4096)]
BatchSize: TypeAlias = Annotated[int, Field(ge=2, le=8192)]
Seed: TypeAlias = Annotated[int, Field(ge=0, lt=2**32)]


class OverridesTable(Section):
    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


def overrides_for(name: str, overrides: Mapping[str, OverridesTable]) -> dict[str, Any]:
    """The model's own values, over those for every model."""
    shared, own = (overrides.get(key, OverridesTable()).given() for key in (EVERY_MODEL, name))
    return shared | own


def check_overridden(names: Iterable[str], *, models: Iterable[str]) -> None:
    """Refuse overrides that no model would use."""
    known = [*models, *PAPER_MODELS, EVERY_MODEL]
    for name in names:
        if name not in known:
            remedy = did_you_mean(name, known, otherwise="Add it to 'models', or remove them.")
            raise ValueError(f"there are overrides for '{name}', which is not in 'models'. {remedy}")


class Overrides(OverridesTable):
    """Values that replace a model's defaults. The search leaves them as they are."""

    dimension: Dimension | None = None
    steps: PositiveInt | None = None
    """The most steps to train for. In PyKEEN's training loop a step is an epoch."""
    learning_rate: PositiveFloat | None = None
    batch_size: BatchSize | None = None
    """Edges in a batch. In block training this applies to the edges outside the target relation."""
    penalty: NonNegativeFloat | None = None
    """Block training only: the strength of the L2 penalty."""
    side_weight: NonNegativeFloat | None = None
    """Block training only: how much an edge outside the target relation counts."""


class ModelSettings(Section):
    """All the settings that affect one model, and no others."""

    model: str
    recipe: Recipe
    trials: int
    seed: int
    overrides: Overrides


class TrainingSettings(Section):
    models: Models = PAPER_MODELS
    trials: NonNegativeInt = 0
    """Settings to try for each model. With 0, the defaults follow the graph's size and density."""
    seed: Seed = 0
    recipe: Recipe = "block"
    """`paper` is the paper's recipe in PyKEEN's training loop, which models outside the ten always use."""
    overrides: dict[ModelName, Overrides] = Field(default_factory=dict)
    """By model. Those under `all` apply to every model that does not give its own."""

    @model_validator(mode="after")
    def _overrides_name_models(self) -> Self:
        check_overridden(self.overrides, models=self.models)
        return self

    def for_model(self, name: str) -> ModelSettings:
        recipe = self.recipe if name in BLOCK_MODELS else "paper"
        unused = {"penalty": None, "side_weight": None} if recipe == "paper" else {}
        overrides = Overrides(**overrides_for(name, self.overrides) | unused)
        return ModelSettings(
            model=name, recipe=recipe, trials=self.trials, seed=self.seed, overrides=overrides
        )
