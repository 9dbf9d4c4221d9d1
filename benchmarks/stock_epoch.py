"""Time one epoch of each of the ten models in stock PyKEEN, with the paper's recipe.

python benchmarks/stock_epoch.py TRAIN.tsv [--threads N]
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

from pykeen.triples import CoreTriplesFactory, TriplesFactory

from kg_assets.models.defaults import paper_params
from kg_assets.models.device import use_device
from kg_assets.models.export import new_model
from kg_assets.models.loop_learner import LoopLearner
from kg_assets.settings.training import PAPER_MODELS


def stock_epoch(factory: CoreTriplesFactory) -> Iterator[tuple[str, float]]:
    """Each model with the wall-clock seconds of its first epoch, less imports and building the model."""
    for name in PAPER_MODELS:
        params = paper_params(name, seed=0)
        learner = LoopLearner(new_model(params, factory), params, factory)
        start = time.perf_counter()
        learner.advance(1)
        yield name, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="tab-separated head, relation and tail, with no header")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    use_device("cpu", arguments.threads)
    total = 0.0
    for name, seconds in stock_epoch(TriplesFactory.from_path(arguments.train)):
        total += seconds
        print(f"{name}\t{seconds:.1f}", flush=True)
    print(f"total\t{total:.1f}")


if __name__ == "__main__":
    main()
