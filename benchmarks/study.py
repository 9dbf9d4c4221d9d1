"""The precision, time and memory of whole runs, against their targets.

    KG_ASSETS_REFERENCE_DATA=FOLDER python benchmarks/study.py SCRATCH [PART]...

SCRATCH is a data folder. It must be new for the times to be those of a run from nothing.
"""

import time

import numpy as np
import polars as pl
from harness import Bench, reference_settings, run_parts, verdict

from kg_assets.evaluation.candidates import Candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.ranking.grid import combinations
from kg_assets.settings.training import PAPER_MODELS
from kg_assets.sources.registry import load_settings

AP, AUTO = "average_precision", "ensemble-auto"


def figure(
    metrics: pl.DataFrame, ranker: str, metric: str = AP, column: str = "value", **where: object
) -> float:
    """On the test split. Over several splits, the mean."""
    where = {"candidates": "paper", **where}
    return metrics.filter(ranker=ranker, metric=metric, split="test", **where)[column].mean()


def run(bench: Bench, name: str, *options: object, seconds: float | None = None, gigabytes: float) -> float:
    cost = bench.timed("run", name, *options)
    print(f"\n{name}: {cost}\n{bench.table('run', name)}")
    if seconds:
        verdict("seconds", cost.seconds, at_most=seconds)
    verdict("GB", cost.gigabytes, at_most=gigabytes)
    return cost.seconds


def five_splits(bench: Bench, name: str) -> pl.DataFrame:
    print(f"\n{name}, seeds 0-4\n{bench.table('run', name, '--seeds', 5)}")
    return pl.concat(bench.table("metrics", f"{name}-seed{seed}") for seed in range(5))


def against_ease(metrics: pl.DataFrame) -> None:
    for kind in ("paper", "all"):
        ratio = figure(metrics, AUTO, candidates=kind) / figure(metrics, "ease", candidates=kind)
        verdict(f"AP over EASE's, {kind}", ratio, at_least=1.08)
        gains = metrics.filter(
            ranker=AUTO, metric="precision_gain_over_ease", split="test", k=100, candidates=kind
        )
        print(f"P@100 gain over EASE, with its interval, by split: {gains['value', 'low', 'high'].rows()}")
        verdict(f"lowest upper end, {kind}", gains["high"].min(), at_least=0)


def published(bench: Bench) -> None:
    name = bench.add("published", reference_settings("openbiolink"))
    seconds = run(bench, name, gigabytes=2)
    verdict("seconds with nothing to do", bench.timed("run", name).seconds, at_most=3)
    metrics = bench.table("metrics", name)
    for ranker, targets in (("ensemble-all", (0.66, 0.46, 0.33)), (AUTO, (0.72, 0.50, 0.36))):
        for k, target in zip((100, 250, 500), targets, strict=True):
            verdict(f"{ranker} P@{k}", figure(metrics, ranker, "precision", k=k), at_least=target)
    verdict("weakest model's AP", min(figure(metrics, model) for model in PAPER_MODELS), at_least=0.22)

    # Imported last, so that this process shares no page of torch with the run that it measures.
    from stock_epoch import TriplesFactory, stock_epoch

    train = TriplesFactory.from_path(load_settings(bench.folder, name).source.train.path)
    stock = sum(epoch for _, epoch in stock_epoch(train))
    verdict(f"run over one stock PyKEEN epoch of {stock:.0f} s", seconds / stock, at_most=0.5)


def demo(bench: Bench) -> None:
    run(bench, "demo", seconds=30, gigabytes=2)
    for command in (["--help"], ["list"], ["metrics", "demo"], ["rank", "demo"]):
        verdict(f"seconds for {command[0]}", bench.timed(*command).seconds, at_most=1)


def random_splits(bench: Bench) -> None:
    metrics = five_splits(bench, bench.add("random", reference_settings("openbiolink")))
    verdict("AP", figure(metrics, AUTO), at_least=0.32)
    head = figure(metrics, "ensemble-all", "precision", k=25)
    verdict("P@25 against ensemble-all's", figure(metrics, AUTO, "precision", k=25), at_least=head)


def unseen_diseases(bench: Bench) -> None:
    metrics = five_splits(
        bench, bench.add("unseen", reference_settings("openbiolink") + 'split.by = "disease"')
    )
    simple = max(figure(metrics, ranker, candidates="unseen") for ranker in ("degree", "gene-similarity"))
    verdict(
        "AP over the better simple ranker's",
        figure(metrics, AUTO, candidates="unseen") / simple,
        at_least=1.15,
    )


def hetionet(bench: Bench) -> None:
    against_ease(five_splits(bench, bench.add("five-types", reference_settings("hetionet"))))


def trials_large(bench: Bench) -> None:
    name = bench.add("trials-large", reference_settings("trials-large"))
    run(bench, name, seconds=300, gigabytes=3)
    against_ease(bench.table("metrics", name))


def tuning(bench: Bench) -> None:
    name = bench.add("tuned", reference_settings("openbiolink"))
    run(bench, name, "--trials", 30, seconds=900, gigabytes=2)
    metrics = bench.table("metrics", name)
    verdict("weakest model's AP", min(figure(metrics, model) for model in PAPER_MODELS), at_least=0.26)


def huge(bench: Bench) -> None:
    name = bench.add("huge", "source.synthetic = { drugs = 8000, diseases = 17000, proteins = 20000 }")
    run(bench, name, gigabytes=8)


def grid(_: Bench) -> None:
    """Synthetic scores of the shape of the paper's BioKG candidates."""
    rng, shape = np.random.default_rng(0), (1000, 1350)
    cells = rng.permutation(shape[0] * shape[1])
    among = Candidates(*map(np.arange, shape), np.sort(cells[:40_000]), np.sort(cells[-5000:]))
    models = {model: rng.standard_normal(shape, np.float32) for model in PAPER_MODELS}
    members = {"ensemble-all": list(models), "ensemble-top5": list(models)[:5]}
    start = time.perf_counter()
    found = [
        HitRanks.of(block, among).average_precision() for *_, block in combinations(models, members, among)
    ]
    verdict(f"seconds for {len(found)} ensembles", time.perf_counter() - start, at_most=5)


if __name__ == "__main__":
    run_parts(
        __doc__, huge, trials_large, tuning, random_splits, unseen_diseases, hetionet, grid, demo, published
    )
