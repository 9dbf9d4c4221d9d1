"""The `[benchmark.relations]` and `[benchmark.split]` tables."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from kg_assets.settings.section import Section


class RelationSettings(Section):
    """How one edge can be read off another. Relations are named as the files name them, in any case."""

    symmetric: tuple[str, ...] = ()
    inverses: dict[str, str] = Field(default_factory=dict)
    """Pairs of relations that say the same with head and tail exchanged."""
    parents: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Each super-relation with its children. A child's edge implies the parent's, in either direction."""
    may_be_absent: tuple[str, ...] = ()
    """Names above that the files need not have. Any other name that no edge has is taken for a mistake."""


class ArchiveMembers(Section):
    """A published split in the zip archive of `source.edges`, by paths from the folder of its `member`."""

    train: str
    valid: str
    test: str
    valid_negatives: str | None = None
    test_negatives: str | None = None


class BenchmarkSplitSettings(Section):
    by: Literal["random", "k-fold", "given", "time"] | None = None
    """By default `given` with split files, `time` with an older release, and otherwise `random`."""
    seed: NonNegativeInt = 0
    test: Annotated[float, Field(gt=0, lt=1)] = 0.05
    valid: Annotated[float, Field(ge=0, lt=1)] = 0.05
    """A share of the edges that are not in the test."""
    folds: Annotated[int, Field(ge=2, le=100)] = 5
    fold: NonNegativeInt = 0
    """The fold that validates, counted from 0."""
    members: ArchiveMembers | None = None

    @model_validator(mode="after")
    def _fold_exists(self) -> Self:
        if self.fold >= self.folds:
            raise ValueError(f"with {self.folds} folds, 'fold' must be from 0 to {self.folds - 1}.")
        return self
