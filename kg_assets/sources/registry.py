"""Graphs by name: the catalog's entries and the user's settings files."""

import re
import tomllib
from collections.abc import Mapping, MutableMapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError

from kg_assets.atomic import write_atomically
from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.settings.file import file_table
from kg_assets.settings.kg import KgSettings
from kg_assets.settings.spelling import did_you_mean

CATALOG = Path(__file__).with_name("catalog")
ALWAYS_LISTED = ("demo", "openbiolink", "biokg")

_NAME = re.compile(r"(?!.*\.\.)[A-Za-z0-9]([A-Za-z0-9._-]{0,78}[A-Za-z0-9_-])?")

_SPLIT_FILES = ("train", "valid", "test", "valid_negatives", "test_negatives")
_DISPLACES = {
    "url": ("path", "package", "save_as"),
    "path": ("package",),
    "track": ("sha256",),
    "edges": (*_SPLIT_FILES, "synthetic", "build"),
    "train": ("edges", "older", "synthetic", "build"),
    "build": ("edges", *_SPLIT_FILES, "negatives", "synthetic"),
    "count": ("percentile",),
    "percentile": ("count",),
}
"""TOML cannot unset a key, so a key removes the inherited keys that contradict it."""


def catalog_names() -> list[str]:
    return sorted(path.stem for path in CATALOG.glob("*.toml"))


def graph_names(folder: DataFolder) -> list[str]:
    """The graphs that have partitions. No file is opened, so a broken one cannot hide the others."""
    saved = {path.stem for path in folder.graphs.glob("*.toml") if _NAME.fullmatch(path.stem)}
    return [*ALWAYS_LISTED, *sorted(saved.difference(ALWAYS_LISTED))]


def settings_path(folder: DataFolder, name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise UserError(
            f"{name!r} cannot be a graph's name. Use up to 80 letters, digits, '-', '_' and single dots, "
            "starting with a letter or digit."
        )
    return folder.graphs / f"{name}.toml"


def load_settings(folder: DataFolder, name: str) -> KgSettings:
    return parse_settings(folder, name, settings_text(folder, name))


def register(folder: DataFolder, name: str) -> None:
    """Give a catalog graph a settings file of its own, unless it has one."""
    if not settings_path(folder, name).exists():
        save_settings(folder, name, settings_text(folder, name))


def update_settings(folder: DataFolder, name: str, changes: Mapping[str, Any]) -> KgSettings:
    """Set these nested keys in a graph's file, keeping the rest and its comments. None removes a key."""
    text = edited(settings_text(folder, name), changes, origin=settings_path(folder, name))
    return save_settings(folder, name, text)


def derive(folder: DataFolder, name: str, *, based_on: str, changes: Mapping[str, Any]) -> KgSettings:
    """Save a graph that follows another one's settings but for these changes."""
    path = settings_path(folder, name)
    text = settings_text(folder, name) if path.exists() else tomlkit.dumps({"based_on": based_on})
    if parse_toml(text, path).get("based_on") != based_on:
        raise UserError(f"A different graph is already called '{name}'. Rename or delete {path}.")
    return save_settings(folder, name, edited(text, changes, origin=path))


def settings_text(folder: DataFolder, name: str) -> str:
    """A graph's settings file, or the one that `register` would write."""
    path = settings_path(folder, name)
    if path.exists():
        try:
            return path.read_text(encoding="utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise UserError(f"Cannot read {path}: {error}. It must be a UTF-8 text file.") from error
    if name in catalog_names():
        return f'# Keys that you add below override those of the catalog entry.\nbased_on = "{name}"\n'
    known = sorted({*graph_names(folder), *catalog_names()})
    hint = did_you_mean(name, known, otherwise=f"The graphs are: {', '.join(known)}.")
    raise UserError(f"No graph is called '{name}'. {hint} To add your own: kg-assets add {name} FILE")


def edited(text: str, changes: Mapping[str, Any], *, origin: Path) -> str:
    parse_toml(text, origin)
    document = tomlkit.parse(text)
    _apply(changes, document)
    return tomlkit.dumps(document)


def parse_settings(folder: DataFolder, name: str, text: str) -> KgSettings:
    """The settings that a graph would have if its file held this text."""
    path = settings_path(folder, name)
    try:
        settings = KgSettings.model_validate(_resolve(folder, text, (name,)))
    except ValidationError as error:
        raise UserError(f"In the settings of '{name}' ({path}), {_first_problem(error)}") from error
    source = settings.source
    if not (source.edges or source.train or source.synthetic or source.build):
        raise UserError(f'{path} names no graph file. Under [source], add edges = "FILE".')
    return settings


def save_settings(folder: DataFolder, name: str, text: str) -> KgSettings:
    """Replace a graph's file in one step, if the text is valid."""
    settings, path = parse_settings(folder, name, text), settings_path(folder, name)
    if path.exists() and settings_text(folder, name) == text:
        return settings
    try:
        write_atomically(path, text.encode())
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose another data folder.") from error
    return settings


def parse_toml(text: str, origin: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{origin} is not valid TOML: {error}. Correct that line.") from error


def _resolve(folder: DataFolder, text: str, chain: tuple[str, ...]) -> dict[str, Any]:
    """The keys of the last graph in `chain`, laid over those of the graph that it is based on."""
    path = settings_path(folder, chain[-1])
    own = parse_toml(text, path)
    for key in get_close_matches("based_on", own.keys() - {"based_on"}, n=1):
        raise UserError(f"In {path}, unknown key '{key}'. Did you mean 'based_on'?")
    if "based_on" not in own:
        return own
    base = str(own.pop("based_on"))
    if base == chain[-1] and base in catalog_names():
        return _overlay(own, catalog_entry(base))
    if base in chain:
        raise UserError(f"'based_on' goes in a circle: {' -> '.join([*chain, base])}. Change it in {path}.")
    try:
        base_text = settings_text(folder, base)
    except UserError as error:
        raise UserError(f"In {path}, based_on: {error}") from error
    return _overlay(own, _resolve(folder, base_text, (*chain, base)))


def catalog_entry(name: str) -> dict[str, Any]:
    """An entry that is based on another has its settings, but neither its files nor its published split."""
    entry = tomllib.loads((CATALOG / f"{name}.toml").read_text(encoding="utf-8"))
    if "based_on" not in entry:
        return entry
    base = catalog_entry(entry.pop("based_on"))
    del base["source"]
    base.get("benchmark", {}).pop("split", None)
    return _overlay(entry, base)


def _overlay(own: dict[str, Any], base: dict[str, Any]) -> dict[str, Any]:
    displaced = {rival for key in own for rival in _DISPLACES.get(key, ())}
    merged = {key: value for key, value in base.items() if key not in displaced}
    for key, value in own.items():
        inherited = base.get(key)
        if isinstance(inherited, dict) and isinstance(value, str) and inherited.keys() & {"url", "path"}:
            value = file_table(value)
        both_tables = isinstance(value, dict) and isinstance(inherited, dict)
        merged[key] = _overlay(value, base[key]) if both_tables else value
    return merged


def _apply(changes: Mapping[str, Any], table: MutableMapping[str, Any]) -> None:
    for key, value in changes.items():
        if value is None:
            table.pop(key, None)
        elif isinstance(value, Mapping):
            if not isinstance(table.get(key), MutableMapping):
                # Under a dotted key, tomlkit would write a table's header without the keys above it.
                table[key] = {} if isinstance(table, tomlkit.TOMLDocument) else tomlkit.inline_table()
            _apply(value, table[key])
        else:
            table[key] = list(value) if isinstance(value, tuple) else value


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    # Pydantic puts the branch of a union, such as `literal['all']`, among the keys.
    keys = [str(key) for key in problem["loc"] if not re.search(r"\[|^constrained-", str(key))]
    place = f"{'.'.join(keys)}: " if keys else ""
    if problem["type"] == "value_error":
        return place + problem["msg"].removeprefix("Value error, ")
    expected = "Input should be a list" if problem["type"] == "tuple_type" else problem["msg"]
    return f"{place}{expected.replace('Input should', 'this should')}, not {problem['input']!r}."
