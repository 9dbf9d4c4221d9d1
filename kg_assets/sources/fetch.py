"""Bring a graph's files to this machine, and record what they hold."""

import hashlib
import sys
from pathlib import Path

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.graph import limits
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
    failures: dict[Path, str] = {}
    for role, file in wanted.items():
        path, optional = local_path(file, folder), isinstance(file, NameFile)
        try:
            if _is_absent(file, folder):
                # The graph can do without names, so an offline run does not wait on them.
                failure = failures.get(path) or _download(file, path, retries=0 if optional else RETRIES)
                if failure:
                    failures[path] = failure
                    needed = [f for f in wanted.values() if not isinstance(f, NameFile)]
                    raise UserError(f"{failure} {_by_hand([file] if optional else needed, folder)}")
            found.append(_describe(role, file, path))
        except UserError as error:
            if not optional:
                raise
            say_names_are_missing(error)
            missing.append(role)
    return SourceFiles(found, missing)


def say_names_are_missing(cause: UserError) -> None:
    print(f"Going on with ids in place of some names. {cause}", file=sys.stderr)


def _is_absent(file: File, folder: DataFolder) -> bool:
    return not file.path and not local_path(file, folder).exists()


def _by_hand(files: list[File], folder: DataFolder) -> str:
    absent = {local_path(file, folder): file.url for file in files if _is_absent(file, folder)}
    steps = [f"{url} in the folder {path.parent} under the name {path.name}" for path, url in absent.items()]
    return "Try again, or put " + ", and ".join(steps)


def _download(file: File, path: Path, *, retries: int) -> str | None:
    """Download a file, or else say why that failed."""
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
        return f"Could not download {path.name}: {_cause(error)}."
    return None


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
        raise UserError(f"There is no file {path}. Correct the path that is given for the graph's {role}.")
    size = path.stat().st_size
    if size > limits.MAX_FILE_BYTES:
        raise UserError(
            f"{path} holds {size:,} bytes, and the limit is {limits.MAX_FILE_BYTES:,}. "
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
