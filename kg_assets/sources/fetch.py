"""Bring a graph's files to this machine, and record what they hold."""

import hashlib
import sys
from pathlib import Path

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.graph import limits
from kg_assets.settings.file import File
from kg_assets.settings.kg import KgSettings
from kg_assets.settings.source import NameFile
from kg_assets.sources.build.missing import missing_files
from kg_assets.sources.files import SourceFile, SourceFiles, local_path
from kg_assets.sources.tracking import TIMEOUT_SECONDS, newer_version, record_version

RETRIES = 2
_BUILD = "build."


def fetch_sources(settings: KgSettings, folder: DataFolder) -> SourceFiles:
    """Download what is not here yet. A file that is here is requested again only if it is tracked."""
    if settings.about.licence and settings.source.files():
        print(f"Licence of the data: {settings.about.licence}", file=sys.stderr)
    wanted = settings.source.files()
    found, missing = [], []
    failures: dict[Path, str] = {}
    absent_databases: dict[str, str] = {}
    for role, file in wanted.items():
        path, optional = local_path(file, folder), isinstance(file, NameFile)
        try:
            # An offline run waits neither on names nor on each of a score of databases.
            retries = 0 if optional or absent_databases else RETRIES
            failure = failures.get(path) or _bring(file, folder, retries=retries)
            if failure:
                failures[path] = failure
            if role.startswith(_BUILD) and (failure or not path.is_file()):
                cause = f"{failure} {_by_hand([file], folder)}" if failure else f"There is no file {path}."
                absent_databases[role.removeprefix(_BUILD)] = cause
            elif failure:
                needed = [f for f in wanted.values() if not isinstance(f, NameFile)]
                raise UserError(f"{failure} {_by_hand([file] if optional else needed, folder)}")
            else:
                found.append(_describe(role, file, path))
        except UserError as error:
            if not optional:
                raise
            say_names_are_missing(error)
            missing.append(role)
    if absent_databases and settings.source.build:
        raise missing_files(absent_databases, settings.source.build)
    return SourceFiles(found, missing)


def _bring(file: File, folder: DataFolder, *, retries: int) -> str | None:
    """Download a file if it is absent or has a newer version, or else say why that failed."""
    path = local_path(file, folder)
    version = newer_version(file, path)
    if not _is_absent(file, folder) and version is None:
        return None
    failure = download(file, path, retries=retries)
    if version is not None and not failure:
        record_version(path, version)
    return failure


def say_names_are_missing(cause: UserError) -> None:
    print(f"Going on with ids in place of some names. {cause}", file=sys.stderr)


def _is_absent(file: File, folder: DataFolder) -> bool:
    return not file.path and not local_path(file, folder).exists()


def _by_hand(files: list[File], folder: DataFolder) -> str:
    absent = {local_path(file, folder): file.shown_url for file in files if _is_absent(file, folder)}
    steps = [f"{url} in the folder {path.parent} under the name {path.name}" for path, url in absent.items()]
    return "Try again, or put " + ", and ".join(steps) if steps else "Try again."


def download(file: File, path: Path, *, retries: int) -> str | None:
    """Download a file, or else say why that failed."""
    # Imported here because most runs download nothing.
    import pooch
    from tqdm import tqdm

    class LimitedBar(tqdm):  # type: ignore[misc]
        """Ends a download as soon as it is known to be too large."""

        def update(self, n: int = 1) -> None:
            _check_size(max(self.total, self.n), file.shown_url)
            super().update(n)

    print(f"Downloading {file.shown_url}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")

    def downloader(url: str, output: str, cache: None) -> None:
        with LimitedBar(unit="B", unit_scale=True, total=1) as bar:
            pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)(
                url, output, cache
            )

    try:
        # Pooch writes to a temporary file, and moves it into place only if it is whole and its checksum fits.
        path.parent.mkdir(parents=True, exist_ok=True)
        pooch.core.stream_download(
            file.url, path, file.sha256.lower() or None, downloader, retry_if_failed=retries
        )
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
    if isinstance(error, requests.RequestException):
        return type(error).__name__
    return str(error) if isinstance(error, OSError) else "what arrived has the wrong SHA-256 checksum"


def _describe(role: str, file: File, path: Path) -> SourceFile:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Correct the path that is given for the graph's {role}.")
    size = path.stat().st_size
    _check_size(size, path)
    try:
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    if file.sha256 and not file.path and digest != file.sha256.lower():
        table = role.replace(_BUILD, "build.file.", 1) if role.startswith(_BUILD) else role
        raise UserError(
            f"{path} is not a whole copy of {file.shown_url}: "
            f"its SHA-256 checksum is {digest}, not {file.sha256}. "
            f'Delete it to download it again, or set sha256 = "" under [source.{table}] to use it as it is.'
        )
    return SourceFile(role, str(path), file.shown_url, digest, size)


def _check_size(size: int, origin: Path | str | None) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise UserError(
            f"{origin} holds {size:,} bytes, and the limit is {limits.MAX_FILE_BYTES:,}. "
            "Keep only the rows and columns that you need."
        )
