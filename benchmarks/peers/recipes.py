"""The settings that were chosen for the peers, which are kept in a TOML file for each task."""

import tomllib
from pathlib import Path

from pydantic import TypeAdapter

from benchmarks.peers.jobs import Peer, Recipe, Task


def recipes_path(task: Task) -> Path:
    return Path(__file__).with_name(f"{task}.toml")


def chosen_recipes(task: Task) -> dict[Peer, dict[str, list[Recipe]]]:
    """By peer and model."""
    tables = tomllib.loads(recipes_path(task).read_text())
    return TypeAdapter(dict[Peer, dict[str, list[Recipe]]]).validate_python(tables)
