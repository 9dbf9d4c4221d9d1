"""Where a graph's files lie on this machine. Nothing here uses the network."""

import hashlib
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from kg_assets.folder import DataFolder
from kg_assets.settings.file import File
from kg_assets.settings.kg import KgSettings


@dataclass(frozen=True)
class SourceFile:
    role: str
    """Its key in `SourceSettings.files`."""
    path: str
    url: str | None
    sha256: str
    size: int


@dataclass(frozen=True)
class SourceFiles:
    """A graph's files, versioned by content. A synthetic graph has none."""

    files: list[SourceFile]
    missing: list[str]
    """The roles of the name files that could not be had."""

    @property
    def paths(self) -> dict[str, Path]:
        return {file.role: Path(file.path) for file in self.files}


def local_path(file: File, folder: DataFolder) -> Path:
    if file.package and file.path and (spec := find_spec(file.package)) and spec.origin:
        return Path(spec.origin).parent / file.path
    if file.path or not file.url:
        return folder.graphs / Path(file.path or "").expanduser()
    if file.save_as:
        return folder.downloads / file.save_as
    # Many publishers call a file `train.tsv`, so each place on the web gets a folder of its own.
    url = urlsplit(file.url)
    remote = PurePosixPath(url.path)
    place = hashlib.sha256(f"{url.netloc}{remote.parent}?{url.query}".encode()).hexdigest()[:12]
    return folder.downloads / place / (remote.name.strip(".") or "download")


def local_files(settings: KgSettings, folder: DataFolder) -> list[Path]:
    """Every path that the graph is read from, or would be once it is downloaded."""
    return list(dict.fromkeys(local_path(file, folder) for file in settings.source.files().values()))
