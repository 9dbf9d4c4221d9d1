"""The check that a graph was read from the very files that its version names."""

from pathlib import Path

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.sources.digests import source_digest
from kg_assets.sources.files import SourceFiles


def check_unchanged(source: SourceFiles, folder: DataFolder) -> None:
    """Refuse what was read from a file that has changed since its version was recorded."""
    for file in source.files:
        if source_digest(Path(file.path), folder) != file.sha256:
            raise UserError(f"{file.path} changed while it was being read. Run again once it is complete.")
