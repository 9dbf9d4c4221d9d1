"""Ten minutes of PyKEEN on Hetionet's five edge types, against the time that kg-assets needs for that MRR.

python -m benchmarks.peers.hetionet RESULTS [--model NAME]... [--seconds N]
"""

import math
import sys
from collections.abc import Mapping
from functools import partial

from benchmarks.harness import verdict
from benchmarks.peers.arguments import parse_arguments
from benchmarks.peers.hetionet_split import save_hetionet
from benchmarks.peers.jobs import Job, Run
from benchmarks.peers.markdown import print_table
from benchmarks.peers.race import Race
from benchmarks.peers.recipes import chosen_recipes
from benchmarks.peers.runner import run_jobs

MODELS = ("complex", "transe", "rotate")


def report_training(peers: Mapping[str, Run], ours: Mapping[Job, Run]) -> list[bool]:
    rows, seconds = [], {}
    for job, run in ours.items():
        race = Race.to(job.goal, peer=peers[job.model], ours=run, budget=job.seconds)
        tests = (f"{side.figures['test_mrr']:.4f}" for side in (peers[job.model], run))
        rows.append([job.model, *race.cells(), f"{run.best.quality:.4f}", *tests])
        seconds[job] = race.our_seconds or math.inf
    times = ["PyKEEN's best validation MRR", "PyKEEN, s", "Ours, s", "Ratio"]
    print_table(["Model", *times, "Our validation MRR", "Test MRR, PyKEEN", "Test MRR, ours"], rows)
    return [
        verdict(f"{job.model}, seconds to that MRR", it, at_most=job.seconds / 10)
        for job, it in seconds.items()
    ]


def report_evaluation(runs: Mapping[Job, Run]) -> list[bool]:
    found = {job.model: run.figures for job, run in runs.items()}
    ratios = {model: it["pykeen"] / it["ours"] for model, it in found.items()}
    sameness = ["Equal ranks", "Largest difference in rank", "Difference in MRR"]
    print_table(
        ["Model", "PyKEEN's batch", "PyKEEN, s", "Ours, s", "Ratio", *sameness],
        (
            [
                model,
                f"{it['batch_size']:g}",
                f"{it['pykeen']:.1f}",
                f"{it['ours']:.2f}",
                f"{ratios[model]:.1f}x",
                f"{it['same']:.2%}",
                f"{it['rank_difference']:g}",
                f"{it['mrr_difference']:.0e}",
            ]
            for model, it in found.items()
        ),
    )
    return [verdict("Filtered evaluation, lowest ratio", min(ratios.values()), at_least=10)]


def main() -> None:
    given = parse_arguments(__doc__, models=MODELS, seconds=600)
    split = given.results / "hetionet.npz"
    save_hetionet(split)
    job = partial(Job, task="hetionet", split=split, seconds=given.seconds)
    recipes = chosen_recipes("hetionet")["pykeen"]
    jobs = [job(work="pykeen", model=model, recipe=it) for model in given.models for it in recipes[model]]
    runs = run_jobs(jobs, given.results, reuse=True)
    peers = {
        model: max((runs[it] for it in jobs if it.model == model), key=lambda run: run.best.quality)
        for model in given.models
    }
    ours = [job(work="ours", model=model, goal=run.best.quality) for model, run in peers.items()]
    met = report_training(peers, run_jobs(ours, given.results, reuse=False))
    evaluations = [job(work="evaluation", model=model) for model in given.models]
    met += report_evaluation(run_jobs(evaluations, given.results, reuse=False))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
