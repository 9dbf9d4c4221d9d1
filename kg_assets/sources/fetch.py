"""Bring a graph's files to this machine, and record what they hold."""

import hashlib
import sys
from pathlib import Path

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.graph.limits import MAX_FILE_BYTES
from kg_assets.settings.kg import KgSettings
from kg_assets.settings.source import File, NameFile
from kg_assets.sources.files import SourceFile, SourceFiles, local_path

RETRIES = 2
TIMEOUT_SECONDS = 20


def fetch_sources(settings: KgSettings, folder: DataFolder) -> SourceFiles:
    """Download what is not here yet. A file that is here is never requested again."""
    if settings.about.licence and settings.source.files():
        print(f"Licence of the data: {settings.about.licence}", file=sys.stderr)
    wanted = settings.source.files()
    found, missing = [], []
    for role, file in wanted.items():
        path, optional = local_path(file, folder), isinstance(file, NameFile)
        try:
            if file.url and not file.path and not path.exists():
                _download(file, path, retries=0 if optional else RETRIES)
            found.append(_describe(role, file, path))
        except UserError as error:
            if not optional:
                raise
            print(f"Going on with ids in place of some names. {error}", file=sys.stderr)
            missing.append(role)
    return SourceFiles(found, missing)


def _download(file: File, path: Path, *, retries: int) -> None:
    # Imported here because most runs download nothing.
    import pooch

    print(f"Downloading {file.url}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")
    # Pooch writes to a temporary file, and moves it into place only when it is whole and its checksum fits.
    cache = pooch.Pooch(
        path=path.parent,
        base_url="",
        registry={path.name: file.sha256.lower() or None},
        urls={path.name: file.url},
        retry_if_failed=retries,
    )
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)
    try:
        cache.fetch(path.name, downloader=downloader)
    except (OSError, ValueError) as error:
        raise UserError(
            f"Could not download {file.url} ({_cause(error)}). Try again, or get the file another way and "
            f"put it in the folder {path.parent} under the name {path.name}"
        ) from error


def _cause(error: Exception) -> str:
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "no connection"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the transfer broke off"
    return str(error) if isinstance(error, OSError) else "what arrived has the wrong SHA-256 checksum"


def _describe(role: str, file: File, path: Path) -> SourceFile:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Correct the path, which is the graph's source.{role}.")
    size = path.stat().st_size
    if size > MAX_FILE_BYTES:
        raise UserError(
            f"{path} holds {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}. "
            "Keep only the rows and columns that you need."
        )
    try:
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    if file.sha256 and not file.path and digest != file.sha256.lower():
        raise UserError(
            f"{path} is not a whole copy of {file.url}: its SHA-256 checksum is {digest}, not {file.sha256}. "
            f'Delete it to download it again, or set sha256 = "" under [source.{role}] to use it as it is.'
        )
    return SourceFile(role, str(path), None if file.path else file.url, digest, size)
