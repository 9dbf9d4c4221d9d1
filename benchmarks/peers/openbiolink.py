"""The time to a peer's validation average precision on OpenBioLink, scoring all pairs, and peak memory.

python -m benchmarks.peers.openbiolink RESULTS [--model NAME]... [--seconds N]
"""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from benchmarks.harness import verdict
from benchmarks.peers.arguments import parse_arguments
from benchmarks.peers.jobs import Job, Peer, Recipe, Run
from benchmarks.peers.markdown import print_table
from benchmarks.peers.openbiolink_split import save_openbiolink
from benchmarks.peers.race import Race
from benchmarks.peers.recipes import chosen_recipes
from benchmarks.peers.runner import run_jobs
from kg_assets.models.defaults import paper_params
from kg_assets.settings.training import PAPER_MODELS

_NAMES = {"stock": "stock PyKEEN", "pykeen": "tuned PyKEEN", "torchkge": "TorchKGE"}
_NEARLY = 0.95


def peer_recipes(model: str) -> list[tuple[Peer, Recipe]]:
    paper = paper_params(model, seed=0)
    stock = Recipe(
        dimension=paper.dimension,
        loop="lcwa" if model == "rotate" else "slcwa",
        loss="nssa",
        optimizer="adam" if model == "ermlp" else "adagrad",
        learning_rate=paper.learning_rate,
        batch_size=paper.batch_size,
        # A whole LCWA batch of RotatE takes 20 GB, and three times as long as row by row.
        sub_batch_size=1 if model == "rotate" else None,
        negatives=1,
    )
    tuned = chosen_recipes("openbiolink")
    return [("stock", stock), *((peer, it) for peer in tuned for it in tuned[peer].get(model, []))]


def report_training(peers: Mapping[Job, Run], ours: Mapping[str, Run], *, floor: float) -> list[bool]:
    rows, stock, closest = [], [], {}
    for job, run in peers.items():
        race = partial(Race.to, peer=run, ours=ours[job.model], budget=job.seconds)
        best, nearly = (race(max(floor, share * run.best.quality)) for share in (1, _NEARLY))
        sides = run, ours[job.model]
        rows.append(
            [
                job.model,
                _NAMES[job.work],
                " / ".join(f"{side.best.quality:.3f}" for side in sides),
                *best.cells(),
                nearly.ratio_text,
                " / ".join(f"{side.figures['peak_gb']:.2f}" for side in sides),
            ]
        )
        stock += [best.ratio] * (job.work == "stock")
        closest[job.model] = min(best.ratio, closest.get(job.model, math.inf))
    print(f"The degree baseline's average precision is {floor:.4f}.")
    times = ["AP to reach", "Peer, s", "Ours, s", "Ratio", f"Ratio at {_NEARLY:.0%} of the peer's best"]
    print_table(["Model", "Peer", "Best AP, peer / ours", *times, "Peak GB, peer / ours"], rows)
    return [
        *_verdicts("stock PyKEEN", stock, mean=100, least=20),
        *_verdicts("each model's fastest peer", list(closest.values()), mean=10, least=2),
    ]


def _verdicts(peer: str, ratios: Sequence[float], *, mean: float, least: float) -> list[bool]:
    return [
        verdict(f"Against {peer}, geometric mean", math.prod(ratios) ** (1 / len(ratios)), at_least=mean),
        verdict(f"Against {peer}, lowest", min(ratios), at_least=least),
    ]


def report_scoring(runs: Mapping[Job, Run]) -> list[bool]:
    found = {job.model: run.figures for job, run in runs.items()}
    ratios = {model: it["pykeen"] / it["ours"] for model, it in found.items()}
    print_table(
        ["Model", "PyKEEN, ms", "Ours, ms", "Ratio", "Largest difference / spread of scores"],
        (
            [
                model,
                *(f"{1000 * it[side]:.2f}" for side in ("pykeen", "ours")),
                f"{ratios[model]:.1f}x",
                f"{it['difference']:.0e}",
            ]
            for model, it in found.items()
        ),
    )
    return [
        verdict("Scoring all pairs, lowest ratio", min(ratios.values()), at_least=10),
        verdict(
            "Scoring all pairs, difference", max(it["difference"] for it in found.values()), at_most=0.001
        ),
    ]


def main() -> None:
    given = parse_arguments(__doc__, models=PAPER_MODELS, seconds=300)
    split = given.results / "openbiolink.npz"
    floor = save_openbiolink(split)
    ours = [
        Job(task="openbiolink", work="ours", model=model, split=split, seconds=300) for model in given.models
    ]
    jobs = [
        replace(job, work=peer, recipe=recipe, seconds=given.seconds)
        for job in ours
        for peer, recipe in peer_recipes(job.model)
    ]
    peers = run_jobs(jobs, given.results, reuse=True)
    trained = run_jobs(ours, given.results, reuse=False)
    met = report_training(peers, {job.model: run for job, run in trained.items()}, floor=floor)
    met += report_scoring(
        run_jobs([replace(job, work="scoring") for job in ours], given.results, reuse=False)
    )
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
