"""What the Dagster UI shows for the benchmark's assets."""

from dataclasses import asdict

import dagster as dg
import polars as pl

from kg_assets.defs.metadata import picture, table
from kg_assets.defs.stored_asset import Metadata
from kg_assets.evaluation.benchmark.evaluated import Evaluated
from kg_assets.evaluation.benchmark.summary import by_relation, leaderboard
from kg_assets.evaluation.benchmark.table import metrics_table
from kg_assets.graph.benchmark.indexed import BenchmarkSplits
from kg_assets.graph.benchmark.whole import WholeGraph
from kg_assets.graph.indexed import SPLIT_NAMES
from kg_assets.models.benchmark.trained import BenchmarkModel
from kg_assets.ranking.benchmark.ensembles import BenchmarkEnsembles
from kg_assets.report.benchmark import MOST_ROWS
from kg_assets.report.curves import benchmark_curve


def graph(value: WholeGraph) -> Metadata:
    return {
        "nodes": table(value.nodes.group_by("type", maintain_order=True).len("nodes").head(MOST_ROWS)),
        "relations": len(value.relations),
        "edges": len(value.edges) + len(value.valid) + len(value.test),
        "true negatives": len(value.negatives),
        "rows dropped": dg.MetadataValue.json(value.dropped),
    }


def splits(value: BenchmarkSplits) -> Metadata:
    return {
        "split by": value.by,
        **{f"{name} edges": len(value.edges(name)) for name in SPLIT_NAMES},
        "negatives": table(value.negatives.group_by("split", "sampled").len("edges").sort(pl.all())),
        "leakage": table(value.leakage.sort("edges", descending=True, maintain_order=True).head(MOST_ROWS)),
        "vanished edges": len(value.vanished),
        "rows dropped": dg.MetadataValue.json(value.dropped),
    }


def trained(value: BenchmarkModel) -> Metadata:
    shown = {"settings": dg.MetadataValue.json(asdict(value.params)), "best pass": value.best_pass}
    if not value.curve["valid_mrr"].count():
        return shown
    curve = picture(benchmark_curve(value.model, value.curve))
    return {**shown, "validation MRR": value.curve["valid_mrr"].max(), "learning curve": curve}


def ranks(value: Evaluated) -> Metadata:
    rows = metrics_table({"": value})
    return {
        **leaderboard(rows).drop("model").row(0, named=True),
        "by relation": table(by_relation(rows, "").head(MOST_ROWS)),
    }


def ensembles(value: BenchmarkEnsembles) -> Metadata:
    return {"members": table(pl.DataFrame(value.members))}


def metrics(value: pl.DataFrame) -> Metadata:
    first = value["model"][0]
    return {
        "dagster/row_count": len(value),
        "on the test split": table(leaderboard(value)),
        f"{first} by relation": table(by_relation(value, first).head(MOST_ROWS)),
    }
