"""Run whole kg-assets commands on the reference graphs, and measure them."""

import io
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import psutil

from kg_assets.folder import DataFolder
from kg_assets.sources.registry import save_settings


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float
    """The peak over all of the command's processes together, counting a shared page once (PSS)."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def reference_settings(graph: str) -> str:
    """What `kg-assets add` saves for a reference graph, with every other setting at its default."""
    data = Path(os.environ["KG_ASSETS_REFERENCE_DATA"]).resolve() / graph
    files = {
        "openbiolink": {"train": "train.tsv", "valid": "val.tsv", "test": "test.tsv", "nodes": "nodes.tsv"},
        "trials-large": {"edges": "kg.tsv.gz", "nodes": "nodes.tsv"},
        "hetionet": {"edges": "hetionet-v1.0-edges.subset.sif.gz", "nodes": "hetionet-v1.0-nodes.tsv"},
    }[graph]
    source = "".join(f"source.{role} = '{data / name}'\n" for role, name in files.items())
    return source + ('graph.target = "CtD"\n' if graph == "hetionet" else "")


@dataclass(frozen=True)
class Bench:
    folder: DataFolder

    def add(self, name: str, settings: str) -> str:
        save_settings(self.folder, name, settings)
        return name

    def timed(self, *arguments: object) -> Cost:
        start, peak = time.perf_counter(), 0
        with self.start(arguments, subprocess.DEVNULL) as process:
            while process.returncode is None:
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(member.memory_full_info().pss for member in family))
                with suppress(psutil.TimeoutExpired):
                    process.wait(0.05 if time.perf_counter() - start < 3 else 0.5)
        if process.returncode:
            sys.exit(f"kg-assets {arguments} failed")
        return Cost(time.perf_counter() - start, peak / 1e9)

    def table(self, *arguments: object) -> pl.DataFrame:
        with self.start([*arguments, "--format", "json"], subprocess.PIPE) as process:
            return pl.read_json(io.BytesIO(process.communicate()[0]), infer_schema_length=None)

    def start(self, arguments: object, output: int) -> psutil.Popen:
        command = [sys.executable, "-m", "kg_assets", *map(str, arguments)]
        return psutil.Popen(
            command, stdout=output, env=os.environ | {"KG_ASSETS_DATA": str(self.folder.root)}
        )


def verdict(
    what: str, found: float, *, at_least: float = -float("inf"), at_most: float = float("inf")
) -> bool:
    met = round(at_least, 9) <= round(found, 9) <= at_most
    target = f"at least {at_least:g}" if at_most == float("inf") else f"at most {at_most:g}"
    print(f"{what}: {found:.3f} ({target}: {'met' if met else 'MISSED'})", flush=True)
    return met
