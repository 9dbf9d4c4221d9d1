"""What the Dagster UI shows for each asset. Users' text goes in as text or table cells, never as Markdown."""

import base64
from dataclasses import asdict

import dagster as dg
import polars as pl

from kg_assets.defs.stored_asset import Metadata
from kg_assets.evaluation.summary import run_summary, telling_candidates
from kg_assets.graph.indexed import SPLIT_NAMES, Splits
from kg_assets.graph.typed import Graph
from kg_assets.models.trained import TrainedModel, TunedParams
from kg_assets.ranking.baselines import BaselineScores
from kg_assets.ranking.fitted import FittedEnsembles
from kg_assets.ranking.predictions.rows import best_pairs, named_rows
from kg_assets.ranking.predictions.stored import Predictions
from kg_assets.report import curves
from kg_assets.report.plot import Plot
from kg_assets.scores import Matrix
from kg_assets.settings.about import AboutSettings
from kg_assets.sources.build.built import BuiltGraph
from kg_assets.sources.files import SourceFiles
from kg_assets.store.reports import Report

PREVIEW_ROWS = 20


def table(rows: pl.DataFrame) -> dg.MetadataValue:
    shown = rows.with_columns(pl.selectors.float().cast(pl.Float64).round(4).fill_nan(None))
    columns = [dg.TableColumn(name, str(kind)) for name, kind in shown.schema.items()]
    return dg.MetadataValue.table([dg.TableRecord(row) for row in shown.to_dicts()], dg.TableSchema(columns))


def picture(plot: Plot) -> dg.MetadataValue:
    return dg.MetadataValue.md(
        f"![plot](data:image/svg+xml;base64,{base64.b64encode(plot.svg().encode()).decode()})"
    )


def any_table(rows: pl.DataFrame) -> Metadata:
    return {"dagster/row_count": len(rows), "first rows": table(rows.head(PREVIEW_ROWS))}


def source(value: SourceFiles) -> Metadata:
    if not value.files:
        return {"files": "none: the graph is synthetic"}
    files = pl.DataFrame([asdict(file) for file in value.files]).drop("url")
    return {"files": table(files), "name files not fetched": ", ".join(value.missing) or "none"}


def built(value: BuiltGraph) -> Metadata:
    commonest = value.unmapped.sort("rows", descending=True, maintain_order=True).head(PREVIEW_ROWS)
    return {
        "nodes": len(value.nodes),
        "edges": len(value.edges),
        "true negatives": len(value.negatives),
        "rows by edge type": table(value.report),
        "unmapped ids": len(value.unmapped),
        "commonest unmapped ids": table(commonest),
    }


def graph(value: Graph) -> Metadata:
    return {
        "drugs": value.n_drugs,
        "diseases": value.n_diseases,
        "nodes": table(value.node_counts()),
        "edges": table(value.edge_counts()),
        "rows dropped": dg.MetadataValue.json(value.dropped),
    }


def splits(value: Splits) -> Metadata:
    pairs = {f"{name} pairs": len(value.pairs(name)) for name in SPLIT_NAMES}
    return {"split by": value.by, **pairs, "held-out edges dropped": dg.MetadataValue.json(value.dropped)}


def baselines(value: BaselineScores) -> Metadata:
    return {"rankers": ", ".join(value.matrices)}


def tuned(value: TunedParams) -> Metadata:
    return {"settings": dg.MetadataValue.json(asdict(value.params)), "trials": table(value.trials)}


def trained(value: TrainedModel) -> Metadata:
    return {
        "best step": value.best_step,
        "validation AP": value.curve["valid_ap"].max(),
        "weights": sum(weights.size for weights in value.weights.values()),
        "learning curve": picture(curves.learning_curve(value.model, value.curve, value.best_step)),
    }


def scores(value: Matrix) -> Metadata:
    drugs, diseases = value.shape
    return {"drugs": drugs, "diseases": diseases, "lowest": float(value.min()), "highest": float(value.max())}


def top_k(value: pl.DataFrame) -> Metadata:
    kept = value.group_by("split", "candidates", maintain_order=True).agg(kept=pl.len(), cut=pl.min("score"))
    return {"pairs kept": table(kept)}


def ensembles(value: FittedEnsembles) -> Metadata:
    members = {name: ", ".join(models) for name, models in value.members.items()}
    return {**members, "ensemble-auto": table(pl.DataFrame(value.recipe.members))}


def metrics(value: pl.DataFrame) -> Metadata:
    return {
        "dagster/row_count": len(value),
        "precision on the test split": picture(curves.against_baselines(value, telling_candidates(value))),
        "on the test split": table(run_summary(value)),
    }


def predictions(value: Predictions) -> Metadata:
    rows = named_rows(value, best_pairs(value, 10), AboutSettings())
    shown = (
        "rank",
        "drug_name",
        "disease_name",
        "score",
        "models_agreeing",
        "specificity",
        "little_evidence",
    )
    return {
        "top ten": table(rows.select(*shown, "drug", "disease")),
        "new pairs": value.count,
        "pairs that the source lists": len(value.pairs) - value.count,
        "enrichment by depth": table(value.enrichment),
    }


def report(value: Report) -> Metadata:
    return {
        "report": dg.MetadataValue.path(value.path),
        "megabytes": round(len(value.html.encode()) / 1e6, 2),
    }
