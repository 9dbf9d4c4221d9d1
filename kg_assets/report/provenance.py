"""What a report was made from. A report is sent to others, so it holds no folder name and no credential."""

import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import PurePath
from typing import Any

import tomlkit

from kg_assets.settings.kg import KgSettings
from kg_assets.sources.files import SourceFiles

_PACKAGES = ("kg-assets", "pykeen", "torch", "numpy", "scipy", "polars", "dagster")


def provenance_section(
    source: SourceFiles,
    settings: KgSettings,
    *,
    of: Sequence[str] = ("graph", "split", "training", "ranking"),
) -> dict[str, Any]:
    """`of` names the tables of settings to show."""
    shown = {"source": {"synthetic"}, **dict.fromkeys(of, True)}
    tables = settings.model_dump(mode="json", include=shown, exclude_none=True)  # type: ignore[arg-type]
    return {
        "files": [(file, file.url or PurePath(file.path).name) for file in source.files],
        "missing": source.missing,
        "settings": tomlkit.dumps(_without_blanks(tables)),
        "versions": {"Python": platform.python_version(), **{name: version(name) for name in _PACKAGES}},
    }


def _without_blanks(table: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _without_blanks(value) if isinstance(value, dict) else value
        for key, value in table.items()
        if value not in ({}, [])
    }
