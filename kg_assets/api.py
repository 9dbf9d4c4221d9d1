"""kg-assets from Python. Each call takes a graph's name, and `data` in place of `KG_ASSETS_DATA`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from kg_assets.cli.making import make
from kg_assets.cli.spawned import run_command
from kg_assets.errors import UserError
from kg_assets.evaluation.benchmark.outside import Score, evaluate_outside
from kg_assets.evaluation.benchmark.scorer import Against
from kg_assets.folder import DataFolder
from kg_assets.graph.benchmark.indexed import BenchmarkSplits
from kg_assets.graph.indexed import Splits
from kg_assets.models.benchmark.trained import BenchmarkModel
from kg_assets.models.trained import TrainedModel
from kg_assets.ranking.predictions.explanation import Explanation
from kg_assets.sources.registry import load_settings, register
from kg_assets.store import answers
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.last_good import open_results
from kg_assets.store.lineage import BENCHMARK, REPURPOSING
from kg_assets.store.reports import find_report

if TYPE_CHECKING:
    from pykeen.models import Model
    from pykeen.triples import TriplesFactory

__all__ = [
    "BenchmarkSplits",
    "Explanation",
    "UserError",
    "benchmark",
    "benchmark_data",
    "evaluate",
    "explain",
    "metrics",
    "predictions",
    "pykeen_model",
    "report",
    "run",
]

Data: TypeAlias = str | os.PathLike[str] | None


def run(
    kg: str = "demo",
    *,
    models: Sequence[str] = (),
    trials: int | None = None,
    force: bool = False,
    data: Data = None,
) -> Path:
    """Bring a graph up to date as `kg-assets run` does, and return the path of its report.

    `models` and `trials` are saved to the graph's settings. Progress goes to standard error.

    :raises UserError: if the run fails, or if a model does. The other models' results can then still be read.
    """
    run_command("run", kg, _folder(data), models=models, force=force, trials=trials)
    return report(kg, data=data)


def predictions(
    kg: str,
    *,
    disease: str | None = None,
    drug: str | None = None,
    top: int = 1000,
    min_specificity: float | None = None,
    data: Data = None,
) -> pl.DataFrame:
    """The best new pairs with the columns of `kg-assets predict`, of one disease or drug if it is named."""
    store = _open(kg, data)
    stored = answers.read_predictions(store)
    return answers.predict(
        store, stored, top=top, drug=drug, disease=disease, min_specificity=min_specificity
    ).rows


def explain(kg: str, drug: str, disease: str, *, top: int = 5, data: Data = None) -> Explanation:
    """The case for any pair, by name or id, with up to `top` pieces of each kind of evidence."""
    store = _open(kg, data)
    return answers.explain(store, answers.read_predictions(store), drug=drug, disease=disease, top=top)


def metrics(kg: str, *, data: Data = None) -> pl.DataFrame:
    """`ranker`, `split`, `candidates`, `metric`, `k`, `value`, and the `low` and `high` of a 95% interval."""
    return _open(kg, data).read("metrics", pl.DataFrame)


def report(kg: str, *, data: Data = None) -> Path:
    """The path of the graph's HTML report."""
    return find_report(kg, _folder(data))


def benchmark(
    kg: str,
    *,
    models: Sequence[str] = (),
    against: Against | None = None,
    folds: int | None = None,
    force: bool = False,
    data: Data = None,
) -> pl.DataFrame:
    """Run `kg-assets benchmark`, and return its table. `models` and `against` are saved to the settings."""
    printed = run_command(
        "benchmark", kg, _folder(data), models=models, force=force, against=against, folds=folds
    )
    return pl.read_json(printed, infer_schema_length=None)


def benchmark_data(kg: str, *, data: Data = None) -> BenchmarkSplits:
    """The benchmark's nodes, relations, splits and negatives. The graph is read and split if need be."""
    register(folder := _folder(data), kg)
    make(store := GraphStore.open(folder, kg, BENCHMARK), ["benchmark_splits"])
    return store.reopen().read("benchmark_splits", BenchmarkSplits)


def evaluate(
    kg: str,
    score: Score,
    *,
    name: str = "outside",
    against: Against | None = None,
    ids: bool = False,
    score_heads: Score | None = None,
    threads: int = 1,
    data: Data = None,
) -> pl.DataFrame:
    """The benchmark's table for a model of your own, which `score(heads, relation, tails)` stands for.

    `score` is given the numbers of `benchmark_data`, or with `ids` the ids, and returns a row for each head.
    `against` defaults to the graph's setting, so that the figures compare with those of `benchmark`.
    """
    splits = benchmark_data(kg, data=data)
    against = against or load_settings(_folder(data), kg).benchmark.against
    return evaluate_outside(
        splits, score, name=name, against=against, ids=ids, score_heads=score_heads, threads=threads
    )


def pykeen_model(
    kg: str, model: str, *, benchmark: bool = False, data: Data = None
) -> tuple["Model", "TriplesFactory"]:
    """A model as it was evaluated, on the CPU, and its training triples, for `pykeen.predict`.

    With `benchmark`, it is the model of all relations.
    """
    store, name = open_results(kg, _folder(data), BENCHMARK if benchmark else REPURPOSING), model.lower()
    if name not in store.models:
        raise UserError(f"'{kg}' has no model '{model}'. It has: {', '.join(store.models)}.")
    if benchmark:
        from kg_assets.models.benchmark import scoring

        whole = store.read("benchmark_splits", BenchmarkSplits).training
        return scoring.to_pykeen(store.read("benchmark_model", BenchmarkModel, name), whole)
    trained, graph = (
        store.read("trained_model", TrainedModel, name),
        store.read("splits", Splits).known("train"),
    )
    from kg_assets.models.export import to_pykeen

    return to_pykeen(trained, graph)


def _folder(data: Data) -> DataFolder:
    folder = DataFolder.from_environment()
    return folder if data is None else replace(folder, root=Path(data).expanduser().resolve())


def _open(kg: str, data: Data) -> GraphStore:
    return open_results(kg, _folder(data))
