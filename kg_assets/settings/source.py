"""The `[source]` table: where a graph's files come from, and how to read them."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, field_validator, model_validator

from kg_assets.settings.build import BuildSettings
from kg_assets.settings.file import File
from kg_assets.settings.section import Section, optional


class NameFile(File):
    """Names for ids. If it cannot be had, its nodes are shown by id."""

    format: Literal["table", "obo"] = "table"
    prefix: str = ""
    """What the graph's ids have in front of this file's."""
    space: str = ""
    """What this file's names have in place of a space."""


class Synthetic(Section):
    drugs: Annotated[int, Field(ge=20, le=1_000_000)] = 150
    diseases: Annotated[int, Field(ge=20, le=1_000_000)] = 80
    proteins: Annotated[int, Field(ge=20, le=1_000_000)] = 600
    seed: NonNegativeInt = 0


NEGATIVE_ROLES = ("negatives", "valid_negatives", "test_negatives")


class SourceSettings(Section):
    edges: File | None = None
    train: File | None = None
    valid: File | None = None
    test: File | None = None
    synthetic: Synthetic | None = None
    build: BuildSettings | None = optional()
    older: File | None = optional()
    """An earlier release of `edges`, for a split by time."""
    negatives: File | None = optional()
    """Edges that are known not to hold."""
    valid_negatives: File | None = optional()
    test_negatives: File | None = optional()
    """With split files: the negatives that were published with each."""
    nodes: File | None = None
    names: dict[str, NameFile] = Field(default_factory=dict)
    extra_tests: dict[str, File] = Field(default_factory=dict)
    """Outside lists of drug-disease pairs to measure against. They steer nothing."""

    @field_validator("extra_tests")
    @classmethod
    def _not_named_as_a_split(cls, lists: dict[str, File]) -> dict[str, File]:
        for name in lists.keys() & {"train", "valid", "test"}:
            raise ValueError(f"'{name}' is the name of a split. Give the list another name.")
        return lists

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        split_files = [file is not None for file in (self.train, self.valid, self.test)]
        if any(split_files) and not all(split_files):
            raise ValueError("give all three of 'train', 'valid' and 'test', or 'edges' alone.")
        if sum(origin is not None for origin in (self.edges, self.train, self.synthetic, self.build)) > 1:
            raise ValueError("give only one of 'edges', the three split files, 'synthetic' and 'build'.")
        if self.older and (self.train or self.synthetic):
            raise ValueError("'older' is an earlier release of 'edges', so give the newer one as 'edges'.")
        if self.negatives and self.build:
            raise ValueError("a built graph has its own true negatives. Remove 'negatives'.")
        if (self.valid_negatives or self.test_negatives) and not self.train:
            raise ValueError("only split files have negatives of their own. Give one file as 'negatives'.")
        return self

    def files(self) -> dict[str, File]:
        """Every file by its role, which is its key in this table, such as `edges` or `names.genes`."""
        roles = ("edges", "train", "valid", "test", "older", *NEGATIVE_ROLES, "nodes")
        main = {role: getattr(self, role) for role in roles}
        return {
            **{role: file for role, file in main.items() if file is not None},
            **{f"build.{name}": file for name, file in (self.build.files() if self.build else {}).items()},
            **{f"names.{name}": file for name, file in self.names.items()},
            **{f"extra_tests.{name}": file for name, file in self.extra_tests.items()},
        }
