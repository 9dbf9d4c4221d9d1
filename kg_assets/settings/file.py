"""One file in the settings: where it lies, and how to read it."""

from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self, TypeAlias
from urllib.parse import urlsplit

from pydantic import Field, PositiveInt, field_validator, model_validator

from kg_assets.settings.section import Section, WebAddress, optional

Column: TypeAlias = PositiveInt | str
"""A position counted from 1, or a name in the header."""

Joined: TypeAlias = Column | Annotated[tuple[Column, ...], Field(min_length=1)]
"""One column, or several whose cells are joined by colons."""


class Columns(Section):
    """Where each field is. A field that is not given is looked for under its usual names."""

    head: Joined | None = None
    relation: Joined | None = None
    tail: Joined | None = None
    head_type: Column | None = None
    head_name: Column | None = None
    tail_type: Column | None = None
    tail_name: Column | None = None
    id: Joined | None = None
    name: Column | None = None
    type: Column | None = None
    drug: Joined | None = None
    disease: Joined | None = None


def file_table(location: str) -> dict[str, str]:
    """The table that a bare path or URL stands for."""
    return {"url" if "://" in location else "path": location}


class File(Section):
    """A table on disk or on the web. A bare string stands for its `path` or its `url`."""

    path: str | None = None
    """Absolute, or relative to the settings file. With a path, `url` and `sha256` are not used."""
    package: Literal["pykeen"] | None = optional()
    """The installed package whose folder `path` starts from."""
    url: WebAddress | None = None
    sha256: Annotated[str, Field(pattern=r"^([0-9a-fA-F]{64})?$")] = ""
    track: bool = False
    """Ask the server for a newer version at every run and on the graph's schedule."""
    save_as: str | None = None
    """Where the download is kept, inside the download folder."""
    member: str | None = None
    """The file to read, in a zip archive."""
    sheet: str | None = None
    header: bool | None = None
    """Whether a header row names the columns. By default, it does if its names are known."""
    columns: Columns = Columns()
    where: dict[str, str] = Field(default_factory=dict)
    """Read only the rows with these values, by column name or position."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        return file_table(given) if isinstance(given, str) else given

    @field_validator("save_as")
    @classmethod
    def _inside_download_folder(cls, name: str | None) -> str | None:
        if name is not None and (not name or PurePosixPath(name).is_absolute() or ".." in name):
            raise ValueError("give a relative path that stays inside the download folder.")
        return name

    @model_validator(mode="after")
    def _has_location(self) -> Self:
        if not (self.path or self.url):
            raise ValueError("give the file's 'path' or 'url'.")
        if self.track and self.sha256 and not self.path:
            raise ValueError("a file is pinned or tracked, not both. Set sha256 = \"\", or remove 'track'.")
        if self.url and "@" in urlsplit(self.url).netloc:
            raise ValueError("a URL's user name and password belong in ~/.netrc, where no report shows them.")
        return self

    @property
    def shown_url(self) -> str | None:
        """Without its query, which may hold an access token."""
        return self.url.partition("?")[0] if self.url and not self.path else None
