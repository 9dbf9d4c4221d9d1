"""How quickly predictions are served, and whether they hold up, against their targets.

    KG_ASSETS_REFERENCE_DATA=FOLDER python benchmarks/predictions.py SCRATCH [PART]...

SCRATCH is a data folder. Graphs that are up to date in it are not run again.
"""

import os
import shutil
import statistics
import time
from pathlib import Path

import numpy as np
import polars as pl
from harness import Bench, reference_settings, run_parts, verdict
from playwright.sync_api import sync_playwright
from sklearn.metrics import roc_auc_score

from kg_assets import api
from kg_assets.evaluation.candidates import candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.graph.indexed import Splits
from kg_assets.models import training
from kg_assets.models.scoring import score_matrix
from kg_assets.models.trained import TrainedModel
from kg_assets.ranking.auto.apply import auto_scores
from kg_assets.ranking.fitted import FittedEnsembles
from kg_assets.ranking.predictions.rows import best_pairs, named_rows
from kg_assets.store.answers import read_predictions
from kg_assets.store.graph_store import GraphStore

REPEATS = 5


def finished(bench: Bench, graph: str) -> GraphStore:
    bench.timed("run", bench.add(graph, reference_settings(graph)))
    return GraphStore.open(bench.folder, graph)


def speed(bench: Bench) -> None:
    """The median of five whole commands, and of five loads of the report up to an open row of a search."""
    name, data = finished(bench, "trials-large").name, bench.folder.root
    drug, disease = api.predictions(name, top=1, data=data).select("drug", "disease").row(0)
    commands = {
        ("predict", name): 1,
        ("predict", name, "--disease", disease): 1,
        ("explain", name, drug, disease): 2,
    }
    for command, limit in commands.items():
        seconds = statistics.median(bench.timed(*command).seconds for _ in range(REPEATS))
        verdict(f"seconds for {' '.join(command)}", seconds, at_most=limit)

    report, loads = api.report(name, data=data), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(REPEATS):
            with browser.new_page() as page:
                start = time.perf_counter()
                page.goto(report.as_uri())
                page.fill("#search", disease)
                page.click(".pair")
                page.wait_for_selector(".case")
                loads.append(time.perf_counter() - start)
    verdict("megabytes of the report", report.stat().st_size / 1e6, at_most=10)
    verdict("seconds until the report is in use", statistics.median(loads), at_most=2)


def novel(bench: Bench) -> None:
    """Clinical trials that Hetionet does not list, among all of its new pairs."""
    store = finished(bench, "hetionet")
    predictions = read_predictions(store)
    pairs = best_pairs(predictions, predictions.count)
    rows = named_rows(predictions, pairs, store.settings.about)
    path = Path(os.environ["KG_ASSETS_REFERENCE_DATA"]) / "hetionet" / "trials-novel.tsv"
    trials = set(pl.read_csv(path, separator="\t").select("drug", "disease").rows())
    tried = np.array([pair in trials for pair in rows.select("drug", "disease").rows()])
    ours = roc_auc_score(tried, rows["score"])
    degree = roc_auc_score(tried, predictions.rankers["degree"][pairs[:, 0], pairs[:, 1]])
    print(f"{tried.sum():,} trials among {len(rows):,} new pairs. AUROC: {ours:.3f}, degree {degree:.3f}")
    verdict("AUROC above degree's", ours - degree, at_least=0.07)


def refit(bench: Bench) -> None:
    """If the recipe's inputs keep their meaning, a refit on train and validation does no harm on test."""
    for graph in ("openbiolink", "hetionet"):
        store = finished(bench, graph)
        splits, ensembles = store.read("splits", Splits), store.read("ensemble", FittedEnsembles)
        known, tested = splits.known("valid"), candidates(splits, "test", "all")
        models = {
            name: score_matrix(training.refit(known, trained, device="cpu"), device="cpu")
            for name, trained in store.read_members("trained_model", TrainedModel).items()
        }
        before, after = (
            HitRanks.of(tested.take(scores), tested).average_precision()
            for scores in (ensembles.matrices["ensemble-auto"], auto_scores(ensembles.recipe, known, models))
        )
        verdict(f"{graph}: test AP after a refit on validation too", after, at_least=before)


if __name__ == "__main__":
    run_parts(__doc__, speed, novel, refit)
