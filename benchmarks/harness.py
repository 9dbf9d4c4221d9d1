"""Run whole kg-assets commands on the reference graphs, and measure them."""

import argparse
import io
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import psutil

from kg_assets.folder import DataFolder
from kg_assets.sources.registry import save_settings

COMMAND = ("-m", "kg_assets")
_VERDICTS: list[bool] = []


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

    def timed(self, *arguments: object, program: Sequence[str] = COMMAND) -> Cost:
        start, peak = time.perf_counter(), 0
        with self.start(arguments, subprocess.DEVNULL, program) as process:
            while process.returncode is None:
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(member.memory_full_info().pss for member in family))
                with suppress(psutil.TimeoutExpired):
                    process.wait(0.05 if time.perf_counter() - start < 3 else 0.5)
        if process.returncode:
            sys.exit(f"{program} {arguments} failed")
        return Cost(time.perf_counter() - start, peak / 1e9)

    def table(self, *arguments: object) -> pl.DataFrame:
        with self.start([*arguments, "--format", "json"], subprocess.PIPE) as process:
            return pl.read_json(io.BytesIO(process.communicate()[0]), infer_schema_length=None)

    def asset_seconds(self, kg: str) -> dict[str, float]:
        """What Dagster recorded for each of the graph's assets, summed over its runs."""
        from kg_assets.defs.launch import open_instance

        seconds = Counter()
        with open_instance(self.folder) as instance:
            for run in reversed(instance.get_runs()):
                if run.tags["dagster/partition"].partition("|")[0] == kg:
                    for step in instance.get_run_step_stats(run.run_id):
                        seconds[step.step_key] += step.end_time - step.start_time
        return dict(seconds)

    def start(self, arguments: object, output: int, program: Sequence[str] = COMMAND) -> psutil.Popen:
        places = {"KG_ASSETS_DATA": str(self.folder.root), "DAGSTER_HOME": str(self.folder.dagster_home)}
        command = [sys.executable, *program, *map(str, arguments)]
        return psutil.Popen(command, stdout=output, env=os.environ | places)


def verdict(
    what: str, found: float, *, at_least: float = -float("inf"), at_most: float = float("inf")
) -> bool:
    met = round(at_least, 9) <= round(found, 9) <= at_most
    target = f"at least {at_least:g}" if at_most == float("inf") else f"at most {at_most:g}"
    print(f"{what}: {found:.3f} ({target}: {'met' if met else 'MISSED'})", flush=True)
    _VERDICTS.append(met)
    return met


def run_parts(description: str, *parts: Callable[[Bench], None]) -> None:
    """A benchmark's command line: a scratch folder, and the parts to run in it. A miss exits with 1."""
    named = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("parts", nargs="*", help=f"default: {' '.join(named)}")
    arguments = parser.parse_args()
    pl.Config(tbl_rows=-1, tbl_cols=-1, float_precision=3, tbl_width_chars=140, tbl_formatting="NOTHING")
    for name in arguments.parts or named:
        named[name](Bench(DataFolder(arguments.scratch.resolve())))
    sys.exit(not all(_VERDICTS))
