"""Link prediction over all of a graph's relations."""

from collections.abc import Mapping

import polars as pl
from threadpoolctl import threadpool_limits

from kg_assets.defs import benchmark_metadata as metadata
from kg_assets.defs.metadata import report
from kg_assets.defs.stored_asset import stored_asset
from kg_assets.evaluation.benchmark.degree import DEGREE, degree_scorer
from kg_assets.evaluation.benchmark.evaluated import Evaluated, evaluate
from kg_assets.evaluation.benchmark.table import metrics_table
from kg_assets.graph.benchmark import leakage
from kg_assets.graph.benchmark.indexed import BenchmarkSplits
from kg_assets.graph.benchmark.split import split_whole_graph
from kg_assets.graph.benchmark.whole import WholeGraph
from kg_assets.models.benchmark.trained import BenchmarkModel
from kg_assets.ranking.benchmark.ensembles import BenchmarkEnsembles, evaluate_ensembles
from kg_assets.report.benchmark import benchmark_section
from kg_assets.settings.kg import KgSettings
from kg_assets.sources.build.built import BuiltGraph
from kg_assets.sources.digests import check_unchanged
from kg_assets.sources.files import SourceFiles
from kg_assets.sources.load import load_whole_graph
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import Slot
from kg_assets.store.reports import Report, put_in_place
from kg_assets.store.scratch import checkpoint_path

GROUP = "benchmark"


@stored_asset(group=GROUP, describe=metadata.graph)
def whole_kg(source_kg: SourceFiles, built_kg: BuiltGraph | None, store: GraphStore) -> WholeGraph:
    """Every node type and relation of the source, with its true negatives."""
    graph = load_whole_graph(source_kg, store.settings, built_kg)
    check_unchanged(source_kg, store.folder)
    return graph


@stored_asset(group=GROUP, describe=metadata.splits, checks=leakage.CHECKS)
def benchmark_splits(whole_kg: WholeGraph, settings: KgSettings) -> BenchmarkSplits:
    """Train, validation and test edges of every relation, with their negatives and a count of leaks."""
    return split_whole_graph(whole_kg, settings.benchmark.split, settings.benchmark.relations)


@stored_asset(group=GROUP, describe=metadata.trained)
def benchmark_model(
    benchmark_splits: BenchmarkSplits, store: GraphStore, model: str, device: str, threads: int
) -> BenchmarkModel:
    """A PyKEEN model of every relation, from the pass that was best on validation."""
    from kg_assets.models.benchmark.training import train_on_all
    from kg_assets.models.device import use_threads

    use_threads(threads)
    return train_on_all(
        benchmark_splits.training,
        benchmark_splits.triples("valid"),
        model=model,
        settings=store.settings.benchmark.training,
        device=device,
        checkpoint=checkpoint_path(store, Slot("benchmark_model", model)),
    )


@stored_asset(group=GROUP, describe=metadata.ranks)
def benchmark_ranks(
    benchmark_splits: BenchmarkSplits,
    benchmark_model: BenchmarkModel,
    settings: KgSettings,
    device: str,
    threads: int,
) -> Evaluated:
    """The filtered rank of each test edge's head and tail, and the scores of its negatives."""
    from kg_assets.models.benchmark.scoring import scorer_of

    scorer = scorer_of(benchmark_model, device=device)
    with threadpool_limits(1):
        return evaluate(scorer, benchmark_splits, against=settings.benchmark.against, threads=threads)


@stored_asset(group=GROUP, describe=metadata.ensembles)
def benchmark_ensemble(
    benchmark_splits: BenchmarkSplits,
    benchmark_model: Mapping[str, BenchmarkModel],
    settings: KgSettings,
    device: str,
    threads: int,
) -> BenchmarkEnsembles:
    """The same for the sum of the models' scores, with equal weights and with those fitted on validation."""
    from kg_assets.models.benchmark.scoring import scorer_of

    scorers = {model: scorer_of(trained, device=device) for model, trained in benchmark_model.items()}
    with threadpool_limits(1):
        return evaluate_ensembles(
            scorers, benchmark_splits, against=settings.benchmark.against, threads=threads
        )


@stored_asset(group=GROUP, describe=metadata.metrics)
def benchmark_metrics(
    benchmark_splits: BenchmarkSplits,
    benchmark_ranks: Mapping[str, Evaluated],
    benchmark_ensemble: BenchmarkEnsembles | None,
    settings: KgSettings,
    threads: int,
) -> pl.DataFrame:
    """One long table for the ensembles, the models and the degree baseline, overall and by relation."""
    scorer, against = degree_scorer(benchmark_splits.training), settings.benchmark.against
    baseline = {DEGREE: evaluate(scorer, benchmark_splits, against=against, threads=threads)}
    ensembles = benchmark_ensemble.results if benchmark_ensemble else {}
    return metrics_table({**ensembles, **benchmark_ranks, **baseline})


@stored_asset(group=GROUP, describe=report)
def benchmark_report(
    benchmark_metrics: pl.DataFrame,
    benchmark_splits: BenchmarkSplits,
    benchmark_model: Mapping[str, BenchmarkModel],
    benchmark_ensemble: BenchmarkEnsembles | None,
    source_kg: SourceFiles,
    store: GraphStore,
) -> Report:
    """The benchmark's section of the graph's report."""
    html = benchmark_section(
        metrics=benchmark_metrics,
        splits=benchmark_splits,
        members=benchmark_ensemble.members if benchmark_ensemble else [],
        curves={model: trained.curve for model, trained in benchmark_model.items()},
        left_out=store.left_out,
        source=source_kg,
        settings=store.settings,
    )
    return Report(html, str(put_in_place(store, html)))
