"""Choose the peers' settings on validation, by short trials that change one thing at a time.

python -m benchmarks.peers.search {hetionet,openbiolink} RESULTS [--seconds N] [--trials N]

It logs each trial, and prints the winners as the task's TOML file holds them.
"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import tomlkit
from pydantic import TypeAdapter

from benchmarks.peers.hetionet_split import save_hetionet
from benchmarks.peers.jobs import Job, Recipe
from benchmarks.peers.openbiolink_split import save_openbiolink
from benchmarks.peers.runner import AT_ONCE, ONE_THREAD
from benchmarks.peers.search_space import STARTS, moves
from benchmarks.peers.worker import perform


def climb(job: Job, *, trials: int) -> Job:
    """Keep each change that helps, and repeat it while it does."""
    found: dict[Job, float] = {}

    def quality(trial: Job) -> float:
        if trial not in found and len(found) < trials:
            best = perform(trial).best
            found[trial] = best.quality
            print(job.work, job.model, _changed(trial.recipe), best, file=sys.stderr, flush=True)
        return found.get(trial, 0.0)

    for move in moves(job):
        while quality(job) < quality(moved := replace(job, recipe=move(job.recipe))):
            job = moved
    return job


def _changed(recipe: Recipe) -> dict[str, object]:
    return TypeAdapter(Recipe).dump_python(recipe, exclude_defaults=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=STARTS)
    parser.add_argument("results", type=Path)
    parser.add_argument("--seconds", type=float, help="of each trial (default: 12 or 2, by task)")
    parser.add_argument("--trials", type=int, default=14, help="the most for each peer and model")
    given = parser.parse_args()
    given.results.mkdir(parents=True, exist_ok=True)
    split = given.results / f"{given.task}.npz"
    save, seconds = {"hetionet": (save_hetionet, 12), "openbiolink": (save_openbiolink, 2)}[given.task]
    save(split)
    trial = partial(Job, task=given.task, split=split, seconds=given.seconds or seconds, trial=True)
    jobs = [
        trial(work=peer, model=model, recipe=start) for (peer, model), start in STARTS[given.task].items()
    ]
    os.environ.update(ONE_THREAD)
    with ProcessPoolExecutor(AT_ONCE, get_context("spawn")) as pool:
        for job in pool.map(partial(climb, trials=given.trials), jobs):
            print(f"[[{job.work}.{job.model}]]\n{tomlkit.dumps(_changed(job.recipe))}", flush=True)


if __name__ == "__main__":
    main()
