"""The `[split]` table: which target edges are held out."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from kg_assets.settings.section import Section


class SplitSettings(Section):
    by: Literal["random", "disease", "drug", "given", "time"] | None = None
    """By default `given` with split files, `time` with an older release, and otherwise `random`."""
    seed: NonNegativeInt = 0
    valid: Annotated[float, Field(gt=0, lt=1)] = 0.1
    test: Annotated[float, Field(gt=0, lt=1)] = 0.1

    @model_validator(mode="after")
    def _leave_some_to_train(self) -> Self:
        if self.valid + self.test >= 1:
            raise ValueError("the shares 'valid' and 'test' must add up to less than 1.")
        return self
