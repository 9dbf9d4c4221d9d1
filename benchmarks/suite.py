"""The all-relation benchmark's quality, time and memory, against their targets.

    python benchmarks/suite.py SCRATCH [PART]...

SCRATCH is a new data folder.
"""

import time

import numpy as np
from harness import Bench, run_parts, verdict
from synthetic_shape import write_graph

from kg_assets import api
from kg_assets.settings.training import PAPER_MODELS

ONE_PASS = "[benchmark.training.overrides.complex]\ndimension = 128\npasses = 1\n"


def small(bench: Bench) -> None:
    for kg, least in (("umls", 0.94), ("kinships", 0.85)):
        cost = bench.timed("benchmark", kg, "--model", "complex")
        overall = bench.table("benchmark", kg).filter(model="complex", relation="all")
        print(f"\n{kg}: {cost}\n{overall}")
        verdict("MRR", overall.filter(metric="mrr")["value"].item(), at_least=least)
        verdict("seconds", cost.seconds, at_most=60)


def ten_models(bench: Bench) -> None:
    for kg in ("umls", "kinships"):
        name = bench.add(f"{kg}-ten", f'based_on = "{kg}"\nbenchmark.models = {list(PAPER_MODELS)}')
        cost = bench.timed("benchmark", name)
        overall = bench.table("benchmark", name).filter(relation="all")
        print(f"\n{name}: {cost}\n{overall.pivot('metric', index='model', values='value')}")


def full_size(bench: Bench) -> None:
    name = _shaped(bench, "shape", scale=1)
    cost, seconds = bench.timed("benchmark", name, "--model", "complex"), bench.asset_seconds(name)
    print(f"\n{name}: {cost}", *(f"{asset}: {own:.1f} s" for asset, own in seconds.items()), sep="\n")
    print(bench.table("benchmark", name).filter(relation="all"))
    verdict("seconds to split", seconds["benchmark_splits"], at_most=30)
    verdict("seconds for a pass, with its validation and storing", seconds["benchmark_model"], at_most=60)
    verdict("seconds to evaluate", seconds["benchmark_ranks"], at_most=300)
    verdict("GB", cost.gigabytes, at_most=4)


def a_tenth(bench: Bench) -> None:
    """One pass and nothing else, on two threads."""
    from kg_assets.models.benchmark.defaults import default_params
    from kg_assets.models.benchmark.training import TrainingOnAll
    from kg_assets.models.device import use_threads
    from kg_assets.sources.registry import load_settings

    use_threads(2)
    for name in (_shaped(bench, "shape", scale=1), _shaped(bench, "tenth", scale=0.1)):
        graph = api.benchmark_data(name, data=bench.folder.root).training
        params = default_params(
            graph, load_settings(bench.folder, name).benchmark.training.for_model("complex")
        )
        checks = TrainingOnAll(graph, params, device="cpu").checks(np.empty((0, 3), np.int64))
        start = time.perf_counter()
        list(checks)
        print(f"{len(graph.triples):,} edges: {time.perf_counter() - start:.1f} s")


def _shaped(bench: Bench, name: str, *, scale: float) -> str:
    """A synthetic graph, from a seed that nothing was tuned on."""
    return bench.add(
        name, write_graph(bench.folder.root / "synthetic" / name, scale=scale, seed=0) + ONE_PASS
    )


if __name__ == "__main__":
    run_parts(__doc__, small, ten_models, full_size, a_tenth)
