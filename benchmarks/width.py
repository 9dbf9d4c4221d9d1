"""Every command and asset, through every interface, on synthetic graphs of three sizes.

    python benchmarks/width.py SCRATCH [PART]...

SCRATCH is a new folder. Each interface starts from nothing, in a data folder of its own, with two models.
"""

from pathlib import Path

import polars as pl
from backfill import backfill, ui
from harness import Bench, run_parts

from kg_assets.folder import DataFolder
from kg_assets.settings.source import Synthetic
from kg_assets.sources.synthetic import synthetic_graph
from kg_assets.store.lineage import BENCHMARK, REPURPOSING

MODELS = ["distmult", "mure"]
SETTINGS = f"""
[training]
models = {MODELS}
[benchmark]
models = ["distmult"]
split = {{ test = 0.01, valid = 0.01 }}
training.overrides.all.passes = 1
"""
MATERIALIZE = ("-m", "dagster", "asset", "materialize", "-m", "kg_assets.definitions")


def small(bench: Bench) -> None:
    _measure(bench, "small", treats=1, others=1, drugs=150, diseases=80, proteins=600)


def one(bench: Bench) -> None:
    """The size of the paper's BioKG, which has 288,000 edges, 52,000 of them treats."""
    _measure(bench, "one", treats=5, others=2, drugs=1200, diseases=2800, proteins=28_000)


def ten(bench: Bench) -> None:
    _measure(bench, "ten", treats=15, others=6, drugs=3800, diseases=8900, proteins=95_000)


def _write_graph(root: Path, *, treats: int, others: int, **sizes: int) -> pl.DataFrame:
    """Several seeds' edges on the same nodes make a graph as dense as a real one.

    `treats` seeds give their target edges, and the first `others` of them their other edges too.
    """
    layers = []
    for layer in range(treats):
        graph = synthetic_graph(Synthetic(**sizes, seed=7 + layer))
        layers.append(graph.triples["edges"].filter((pl.col("relation") == "treats") | (layer < others)))
    edges = pl.concat(layers).unique(maintain_order=True)
    root.mkdir(parents=True)
    edges.write_csv(root / "edges.tsv", separator="\t")
    graph.nodes.write_csv(root / "nodes.tsv", separator="\t")
    return edges


def _measure(scratch: Bench, name: str, **shape: int) -> None:
    root = scratch.folder.root / name
    edges = _write_graph(root, **shape)
    print(
        f"\n{name}: {len(edges):,} edges, {len(edges.filter(relation='treats')):,} of them treats", flush=True
    )

    def fresh(interface: str) -> Bench:
        bench = Bench(DataFolder(root / interface))
        bench.add(name, f"source = {{ edges = '{root}/edges.tsv', nodes = '{root}/nodes.tsv' }}\n{SETTINGS}")
        return bench

    drug, _, disease = edges.filter(relation="treats").sort(pl.all()).row(0)
    _commands(fresh("command"), name, drug, disease)
    _python(fresh("python"), name, drug, disease)
    _dagster(fresh("dagster"), name)
    with ui(fresh("ui")) as address:
        for pipeline in (REPURPOSING, BENCHMARK):
            _show(
                f"UI backfill of {pipeline.report}", f"{backfill(address, name, list(pipeline.steps)):.1f} s"
            )


def _commands(bench: Bench, name: str, drug: str, disease: str) -> None:
    files = bench.folder.root.parent
    for command in (
        ["add", name, files / "edges.tsv", "--nodes", files / "nodes.tsv"],
        ["run", name],
        ["run", name],
        ["benchmark", name],
        ["list"],
        ["metrics", name],
        ["rank", name],
        ["table", name, "ensemble_grid"],
        ["triples", name, "--format", "tsv"],
        ["predict", name, "--disease", disease],
        ["explain", name, drug, disease],
        ["report", name],
    ):
        _show(f"kg-assets {command[0]}", bench.timed(*command))
    for asset, seconds in bench.asset_seconds(name).items():
        _show(f"asset {asset}", f"{seconds:.1f} s")


def _python(bench: Bench, name: str, drug: str, disease: str) -> None:
    for call, *more in (["run"], ["benchmark"], ["metrics"], ["predictions"], ["explain", drug, disease]):
        _show(
            f"api.{call}",
            bench.timed(program=["-c", f"from kg_assets import api; api.{call}(*{[name, *more]})"]),
        )


def _dagster(bench: Bench, name: str) -> None:
    bench.folder.dagster_home.mkdir()
    (bench.folder.dagster_home / "dagster.yaml").write_text("telemetry: {enabled: false}\n")
    for pipeline, models in ((REPURPOSING, MODELS), (BENCHMARK, MODELS[:1])):
        runs = [("graph", name), *(("model", f"{name}|{model}") for model in models), ("results", name)]
        costs = [
            bench.timed(
                "--select", ",".join(pipeline.assets_of(stage)), "--partition", key, program=MATERIALIZE
            )
            for stage, key in runs
        ]
        _show(f"dagster asset materialize to {pipeline.report}", f"{sum(c.seconds for c in costs):.1f} s")


def _show(what: str, cost: object) -> None:
    print(f"  {what}: {cost}", flush=True)


if __name__ == "__main__":
    run_parts(__doc__, small, one, ten)
