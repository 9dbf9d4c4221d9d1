"""The `[source.build]` table: a graph that is built from the primary databases."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from kg_assets.databases.declaration import Link, Quality
from kg_assets.databases.files import DATABASES
from kg_assets.databases.links import EDGE_TYPES, LINKS, SOURCES
from kg_assets.settings.file import File
from kg_assets.settings.section import Section
from kg_assets.settings.spelling import did_you_mean


class BuildSettings(Section):
    quality: Quality = "high"
    undirected: bool = False
    """Keep one direction of each symmetric edge, and not both."""
    leave_out_sources: tuple[str, ...] = ()
    """Their edges go. A file of theirs that maps the ids of other edges is still needed."""
    leave_out_edge_types: tuple[str, ...] = ()
    folder: str | None = None
    """Where the files lie under their published names, in place of downloading them."""
    file: dict[str, File] = Field(default_factory=dict)
    """Another path or URL for a file, or a checksum or tracking for its usual URL."""

    @field_validator("leave_out_sources", "leave_out_edge_types")
    @classmethod
    def _known_names(cls, names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        what, known = (
            ("source", SOURCES) if info.field_name == "leave_out_sources" else ("edge type", EDGE_TYPES)
        )
        return tuple(sorted({spelt_out(name, known, what=what) for name in names}))

    @field_validator("file", mode="before")
    @classmethod
    def _over_the_usual_files(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        files = {spelt_out(name, DATABASES, what="file"): file for name, file in given.items()}
        for name, file in files.items():
            if isinstance(file, dict) and not file.keys() & {"path", "url"}:
                files[name] = _published(name).model_dump(exclude_defaults=True) | file
        return dict(sorted(files.items()))

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if not self.links():
            raise ValueError("every edge type is left out. Keep at least one.")
        for name, file in self.file.items():
            for key in file.model_dump(
                include={"sheet", "header", "columns", "where"}, exclude_defaults=True
            ):
                raise ValueError(f"the layout of '{name}' is fixed. Remove its '{key}'.")
        return self

    def links(self) -> list[Link]:
        return [
            link
            for link in LINKS
            if link.source not in self.leave_out_sources and link.relation not in self.leave_out_edge_types
        ]

    def files(self) -> dict[str, File]:
        """By name, the files that the chosen edge types need."""
        needed = {name for link in self.links() for name in link.files}
        return {name: self.file.get(name) or self._usual(name) for name in DATABASES if name in needed}

    def _usual(self, name: str) -> File:
        if self.folder is None:
            return _published(name)
        return File(path=str(Path(self.folder) / DATABASES[name].file_name))


def _published(name: str) -> File:
    return File(url=DATABASES[name].url, save_as=f"databases/{DATABASES[name].file_name}")


def spelt_out(name: str, known: Collection[str], *, what: str) -> str:
    for one in known:
        if one.lower() == name.lower():
            return one
    hint = did_you_mean(name, known, otherwise=f"They are: {', '.join(known)}.")
    raise ValueError(f"no {what} is called '{name}'. {hint}")
