"""Decompress a file or take it out of its archive, within the size limits."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any

import pyarrow as pa

from kg_assets.errors import UserError
from kg_assets.graph import limits

ZIP_MAGIC = b"PK\x03\x04"

_OPENERS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda path: pa.input_stream(path, compression="zstd"),
}
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)


@contextmanager
def unpacked(path: Path, *, member: str | None) -> Iterator[Path]:
    """The file itself if it is plain or a workbook, and otherwise a temporary copy of its content."""
    with TemporaryDirectory(prefix="kg-assets-") as scratch:
        try:
            plain = _unpack(path, member, Path(scratch) / "content")
            if first_bytes(plain).startswith(ZIP_MAGIC):
                with zipfile.ZipFile(plain) as workbook:
                    size = sum(part.file_size for part in workbook.infolist())
                _check_size(size, path, ceiling=limits.MAX_WORKBOOK_BYTES)
        except _DAMAGE as error:
            raise _damaged(path, error) from error
        yield plain


@contextmanager
def streamed(path: Path, *, member: str | None) -> Iterator[IO[bytes]]:
    """The file's content, decompressed as it is read. It takes no room on disk, so it has no size limit."""
    try:
        with ExitStack() as stack:
            start = first_bytes(path)
            if start.startswith(ZIP_MAGIC):
                archive = stack.enter_context(zipfile.ZipFile(path))
                stream: Any = archive.open(_member(archive, member, path))
            else:
                stream = _decompressed(path, start) or path.open("rb")
            yield stack.enter_context(io.BufferedReader(stream, 1 << 20))
    except _DAMAGE as error:
        raise _damaged(path, error) from error


def _damaged(path: Path, error: Exception) -> UserError:
    return UserError(f"Cannot read {path}: {error}. Download or save the file again.")


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(512)


def _unpack(path: Path, member: str | None, copy: Path) -> Path:
    start = first_bytes(path)
    if start.startswith(ZIP_MAGIC):
        with zipfile.ZipFile(path) as archive:
            if "xl/workbook.xml" in archive.namelist():
                return path
            chosen = _member(archive, member, path)
            _check_size(chosen.file_size, path)
            return _copied(archive.open(chosen), copy, origin=path)
    stream = _decompressed(path, start)
    return _copied(stream, copy, origin=path) if stream else path


def _decompressed(path: Path, start: bytes) -> Any:
    """A stream of the content, or None if the file's first bytes are those of no compression."""
    return next((opener(path) for magic, opener in _OPENERS.items() if start.startswith(magic)), None)


def _member(archive: zipfile.ZipFile, wanted: str | None, path: Path) -> zipfile.ZipInfo:
    # macOS adds a hidden twin of every file that it zips.
    names = [n for n in archive.namelist() if not n.endswith("/") and PurePosixPath(n).name[:1] != "."]
    if wanted in names or (wanted is None and len(names) == 1):
        return archive.getinfo(wanted or names[0])
    problem = f"has no member '{wanted}'" if wanted else f"holds {len(names)} files"
    raise UserError(
        f"{path} {problem}. Unzip the one to read, or name it as the file's 'member' in the graph's "
        f"settings. The archive holds: {', '.join(names[:30])}."
    )


def _copied(stream: Any, copy: Path, *, origin: Path) -> Path:
    with stream, copy.open("wb") as target:
        while chunk := stream.read(1 << 22):
            _check_size(target.tell() + len(chunk), origin)
            target.write(chunk)
    return copy


def _check_size(size: int, packed: Path, *, ceiling: int | None = None) -> None:
    by_ratio = max(limits.ANY_EXPANSION_BYTES, limits.MAX_EXPANSION * packed.stat().st_size)
    limit = min(by_ratio, ceiling or limits.MAX_FILE_BYTES)
    if size > limit:
        raise UserError(
            f"{packed} expands to more than {limit:,} bytes, the limit for a file of its size and kind. "
            f"If it is a real table, save it as plain TSV of at most {limits.MAX_FILE_BYTES:,} bytes."
        )
