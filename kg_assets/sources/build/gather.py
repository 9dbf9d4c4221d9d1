"""Find the database files in a folder, and download the absent ones if asked to."""

from pathlib import Path

from kg_assets.databases.files import DATABASES
from kg_assets.folder import DataFolder
from kg_assets.settings.build import BuildSettings
from kg_assets.settings.file import File
from kg_assets.sources.build.missing import missing_files
from kg_assets.sources.download import RETRIES, download
from kg_assets.sources.files import local_path


def planned_paths(settings: BuildSettings, sources: Path) -> dict[str, Path]:
    """An overriding URL gets a subfolder, so that it is never taken for the usual file of that name."""
    return {
        name: Path(file.path).expanduser() if file.path else local_path(file, DataFolder(sources))
        for name, file in settings.files().items()
    }


def require_files(paths: dict[str, Path], settings: BuildSettings, *, may_download: bool) -> None:
    causes: dict[str, str] = {}
    for name, path in paths.items():
        if path.is_file():
            continue
        origin = settings.file.get(name) or File(url=DATABASES[name].url)
        if origin.path:
            causes[name] = f"There is no file {path}."
        elif not may_download:
            causes[name] = f"There is no file {path}. Put it there, or pass --download."
        elif failure := download(origin, path, retries=0 if causes else RETRIES):
            causes[name] = f"{failure} You can save it as {path} yourself."
    if causes:
        raise missing_files(causes, settings, as_options=True)
