"""The content of a graph's source files, without reading a large file at every command."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kg_assets.atomic import write_atomically
from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.sources.files import SourceFiles

_CLOCK_GRAIN_SECONDS = 2


class _Note(NamedTuple):
    state: list[int] | None
    """The file's size, times and inode, if they can be trusted to change with it."""
    digest: str


def file_digest(path: Path, folder: DataFolder) -> str:
    """A file's SHA-256. It writes nothing, so a graph that is then refused leaves no trace."""
    return _brought_up_to_date(_read(path, folder), path).digest


def source_digest(path: Path, folder: DataFolder) -> str | None:
    """The same, noted for next time. A file that has gone keeps its last, so that results outlive it."""
    noted = _read(path, folder)
    try:
        note = _brought_up_to_date(noted, path)
    except FileNotFoundError:
        return noted.digest if noted else None
    except OSError:
        return None
    if note != noted:
        with suppress(OSError):
            write_atomically(_place(path, folder), json.dumps(note).encode())
    return note.digest


def check_unchanged(source: SourceFiles, folder: DataFolder) -> None:
    """Refuse what was read from a file that has changed since its version was recorded."""
    for file in source.files:
        if source_digest(Path(file.path), folder) != file.sha256:
            raise UserError(f"{file.path} changed while it was being read. Run again once it is complete.")


def _brought_up_to_date(noted: _Note | None, path: Path) -> _Note:
    stat = path.stat()
    state = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]
    if noted and noted.state == state:
        return noted
    # A file that was written a moment ago can be written again without its times changing.
    settled = time.time() - stat.st_ctime > _CLOCK_GRAIN_SECONDS
    with path.open("rb") as stream:
        return _Note(state if settled else None, hashlib.file_digest(stream, "sha256").hexdigest())


def _read(path: Path, folder: DataFolder) -> _Note | None:
    try:
        return _Note._make(json.loads(_place(path, folder).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _place(path: Path, folder: DataFolder) -> Path:
    return folder.digests / hashlib.sha256(bytes(path)).hexdigest()
