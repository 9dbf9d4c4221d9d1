"""Bring a graph's files to this machine, and record what they hold."""

import sys
from pathlib import Path

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.settings.file import File
from kg_assets.settings.kg import KgSettings
from kg_assets.settings.source import NameFile
from kg_assets.sources.build.missing import missing_files
from kg_assets.sources.digests import file_digest
from kg_assets.sources.download import RETRIES, check_size, download
from kg_assets.sources.files import SourceFile, SourceFiles, local_path
from kg_assets.sources.tracking import newer_version, record_version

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
                found.append(_describe(role, file, folder))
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


def _describe(role: str, file: File, folder: DataFolder) -> SourceFile:
    path = local_path(file, folder)
    if not path.is_file():
        raise UserError(f"There is no file {path}. Correct the path that is given for the graph's {role}.")
    size = path.stat().st_size
    check_size(size, path)
    try:
        digest = file_digest(path, folder)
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
