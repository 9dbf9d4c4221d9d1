"""The content of a graph's source files, without reading a large file at every command."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path

from kg_assets.atomic import write_atomically
from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.sources.files import SourceFiles
from kg_assets.store.shelf import digest_of

_CLOCK_GRAIN_SECONDS = 2


def source_digest(path: Path, folder: DataFolder) -> str | None:
    """A file's SHA-256. One that has gone keeps its last, so that results outlive their source files."""
    note = folder.digests / digest_of(bytes(path))
    try:
        noted_state, digest = json.loads(note.read_bytes())
    except (OSError, ValueError):
        noted_state, digest = None, None
    try:
        stat = path.stat()
        state = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]
        if state != noted_state:
            # A file that was written a moment ago can be written again without its times changing.
            settled = time.time() - stat.st_ctime > _CLOCK_GRAIN_SECONDS
            with path.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
            with suppress(OSError):
                write_atomically(note, json.dumps([state if settled else None, digest]).encode())
    except FileNotFoundError:
        pass
    except OSError:
        return None
    return str(digest) if digest else None


def check_unchanged(source: SourceFiles, folder: DataFolder) -> None:
    """Refuse what was read from a file that has changed since its version was recorded."""
    for file in source.files:
        if source_digest(Path(file.path), folder) != file.sha256:
            raise UserError(f"{file.path} changed while it was being read. Run again once it is complete.")
