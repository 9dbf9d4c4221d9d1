"""Write a built graph into a folder that may hold other things."""

import json
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from kg_assets.atomic import write_atomically
from kg_assets.errors import UserError
from kg_assets.settings.build import BuildSettings
from kg_assets.sources.build.built import BuiltGraph
from kg_assets.sources.build.exports import EXPORTS, write_table

RECORD = "build.json"
"""The settings, and which files in the folder are a build's and may be replaced by the next."""

_HAS_HEADER = {
    "edges": False,
    "negatives": False,
    "conflicts": False,
    "nodes": True,
    "report": True,
    "unmapped": True,
}


def check_output(out: Path, *, exports: Collection[str], inputs: Collection[Path]) -> None:
    """Refuse to replace an input, or any file that an earlier build did not write."""
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Give a folder as --out.")
    earlier, read = _earlier_files(out), {path.resolve() for path in inputs}
    for name in sorted({*_file_names(exports), *earlier}):
        if (out / name).resolve() in read:
            raise UserError(f"{out / name} is one of the files to read. Give another folder as --out.")
        if (out / name).exists() and name not in earlier:
            raise UserError(f"{out / name} exists, and no build wrote it. Move it, or give another --out.")


def write_output(graph: BuiltGraph, settings: BuildSettings, out: Path, *, exports: Collection[str]) -> None:
    """No file is replaced until all are written. An earlier build's other exports are outdated, and go."""
    out.mkdir(parents=True, exist_ok=True)
    earlier, names = _earlier_files(out), _file_names(exports)
    with TemporaryDirectory(prefix=".draft-", dir=out) as scratch:
        drafts = Path(scratch)
        for table, header in _HAS_HEADER.items():
            write_table(getattr(graph, table), drafts / f"{table}.tsv", header=header)
        for export in exports:
            name, write = EXPORTS[export]
            write(graph, drafts / name)
        # After a kill from here on, the next build still knows every file for its own.
        _record(out, earlier | names, None)
        for draft in list(drafts.iterdir()):
            draft.replace(out / draft.name)
    for name in earlier - names:
        (out / name).unlink(missing_ok=True)
    _record(out, names, settings)


def _file_names(exports: Collection[str]) -> set[str]:
    return {RECORD, *(f"{table}.tsv" for table in _HAS_HEADER), *(EXPORTS[export][0] for export in exports)}


def _earlier_files(out: Path) -> set[str]:
    try:
        return _file_names(EXPORTS) & set(json.loads((out / RECORD).read_bytes())["written_by_kg_assets"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return set()


def _record(out: Path, names: set[str], settings: BuildSettings | None) -> None:
    # An overriding URL may hold an access token.
    chosen = settings and settings.model_dump(mode="json", exclude={"file", "folder"})
    record = {"settings": chosen, "written_by_kg_assets": sorted(names)}
    write_atomically(out / RECORD, json.dumps(record, indent=1).encode())
