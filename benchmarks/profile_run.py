"""Where the CPU time of a whole `kg-assets run` goes, and how near its matrix products come to the peak.

python benchmarks/profile_run.py NEW_FOLDER GRAPH [--model NAME]...
"""

import argparse
import math
import os
import re
import subprocess
import sys
import time
import timeit
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import torch
from harness import reference_settings

from kg_assets.folder import DataFolder
from kg_assets.graph.indexed import Splits
from kg_assets.models.products import product
from kg_assets.models.trained import TrainedModel
from kg_assets.models.training import refit
from kg_assets.settings.training import PAPER_MODELS
from kg_assets.sources.registry import save_settings
from kg_assets.store.graph_store import GraphStore

_MODELS = "Other tensor work in the models"
_OWNERS = {
    "kg_assets/models": _MODELS,
    "kg_assets/ranking": "Ranking and evaluation",
    "kg_assets/evaluation": "Ranking and evaluation",
    "dagster": "Dagster",
    "kg_assets": "The rest",
}
_OWNER = re.compile(rf"/({'|'.join(_OWNERS)})/")
_PRODUCTS = ("aten::mm", "aten::addmm", "aten::bmm", "aten::mv", "mkldnn::_linear_pointwise")
_PROFILED_STEPS = 10


@dataclass(frozen=True)
class Products:
    share: float
    """Of the time that training takes."""
    gigaflops: float


def category(stack: str) -> str:
    """Outside imports, a sample belongs to the innermost frame of kg-assets or of Dagster."""
    if "_find_and_load" in stack:
        return "Imports"
    return _OWNERS[["kg_assets", *_OWNER.findall(stack)][-1]]


def sample_run(folder: DataFolder, arguments: Sequence[str]) -> Counter[str]:
    """Samples by category, from each busy Python thread of every process. The stacks stay in the folder."""
    stacks = folder.root / "stacks.txt"
    spy = [Path(sys.executable).with_name("py-spy"), "record", "--output", stacks, "--format=raw"]
    options = ["--subprocesses", "--nonblocking", "--full-filenames", "--rate=50"]
    subprocess.run(
        [*spy, *options, "--", sys.executable, "-m", "kg_assets", "run", *arguments],
        env=os.environ | {"KG_ASSETS_DATA": str(folder.root)},
        stdout=subprocess.DEVNULL,
    )
    samples: Counter[str] = Counter()
    for line in stacks.read_text(errors="replace").splitlines():
        stack, _, count = line.rpartition(" ")
        samples[category(stack)] += int(count)
    return samples


def seconds_of(call: Callable[[], object], *, repeat: int) -> float:
    return min(timeit.repeat(call, timer=time.process_time, number=1, repeat=repeat))


def operations_of(name: str, shapes: Sequence[Sequence[int]]) -> int:
    left, right = shapes[1:3] if name == "aten::addmm" else shapes[:2]
    columns = 1 if name == "aten::mv" else right[0] if name.startswith("mkldnn") else right[-1]
    return 2 * math.prod(left) * columns


def products_in_training(store: GraphStore, models: Sequence[str]) -> Products:
    """Each model trains again for as many steps as in the run, and for a few under PyTorch's profiler."""
    graph, operations, in_products, in_all = store.read("splits", Splits).known(), 0, 0.0, 0.0
    for model in models:
        trained = store.read("trained_model", TrainedModel, model)
        few = partial(refit, graph, replace(trained, best_step=_PROFILED_STEPS), device="cpu")
        few()  # This pays for late imports, and for compiling kernels.
        in_all += seconds_of(partial(refit, graph, trained, device="cpu"), repeat=1)
        with torch.profiler.profile(record_shapes=True) as profile:
            few()
        scale = trained.best_step / _PROFILED_STEPS
        for event in profile.events():
            if event.name in _PRODUCTS:
                operations += scale * operations_of(event.name, event.input_shapes)
                in_products += scale * event.cpu_time_total / 1e6
    return Products(in_products / in_all, operations / in_products / 1e9)


def peak_gigaflops() -> float:
    square = torch.randn(2048, 2048)
    return 2 * len(square) ** 3 / seconds_of(lambda: product(square, square), repeat=5) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("graph", choices=["demo", "openbiolink", "trials-large", "hetionet"])
    parser.add_argument("--model", action="append", choices=PAPER_MODELS)
    given = parser.parse_args()
    given.folder.mkdir(parents=True)
    folder, name, models = DataFolder(given.folder.resolve()), "demo", given.model or PAPER_MODELS
    if given.graph != "demo":
        save_settings(folder, name := "profiled", reference_settings(given.graph))

    samples = sample_run(folder, [name, *(f"--model={model}" for model in models)])
    torch.set_num_threads(1)
    # Reading the models fails if the run did, which py-spy's exit status does not tell.
    products, peak = products_in_training(GraphStore.open(folder, name), models), peak_gigaflops()
    shares = {kind: count / samples.total() for kind, count in samples.most_common()}
    shares["Matrix products in the models"] = products.share * shares[_MODELS]
    shares[_MODELS] *= 1 - products.share
    print(f"| Work | Share of {samples.total()} samples |\n| --- | --- |")
    print(*(f"| {kind} | {share:.1%} |" for kind, share in shares.items()), sep="\n")
    print(f"\nProducts reach {products.gigaflops:.0f} GFLOP/s on one thread, whose peak is {peak:.0f}.")


if __name__ == "__main__":
    main()
