"""The kg-assets command, as tests call it."""

import io
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from kg_assets.folder import DataFolder
from kg_assets.store.graph_store import GraphStore

QUICK_MODELS = ("distmult", "mure", "transe")


@dataclass(frozen=True)
class Command:
    """Runs kg-assets in a new process, on a data folder of its own."""

    root: Path

    @property
    def folder(self):
        return DataFolder(self.root)

    @property
    def environment(self):
        inherited = {key: value for key, value in os.environ.items() if key != "DAGSTER_HOME"}
        return inherited | {"KG_ASSETS_DATA": str(self.root)}

    def __call__(self, *arguments, check=True):
        with self.start(*arguments) as process:
            output, messages = process.communicate(timeout=900)
        assert "Traceback" not in messages, messages
        assert process.returncode == 0 or not check, messages
        return subprocess.CompletedProcess(arguments, process.returncode, output, messages)

    def start(self, *arguments, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": self.environment}
        command = [sys.executable, "-m", "kg_assets", *map(str, arguments)]
        return subprocess.Popen(command, text=True, **streams | options)

    def table(self, *arguments):
        text = self(*arguments, "--format", "json").stdout
        return pl.read_json(io.StringIO(text), infer_schema_length=None)

    def store(self, name="demo"):
        return GraphStore.open(self.folder, name)

    def copy_to(self, root):
        shutil.copytree(self.root, root)
        return Command(root)
