"""What the Dagster UI shows for each asset. Users' text goes in as text or table cells, never as Markdown."""

from dataclasses import asdict

import dagster as dg
import polars as pl

from kg_assets.defs.stored_asset import Metadata
from kg_assets.evaluation.summary import run_summary
from kg_assets.graph.indexed import SPLIT_NAMES, Splits
from kg_assets.graph.typed import Graph
from kg_assets.models.trained import TrainedModel, TunedParams
from kg_assets.ranking.baselines import BaselineScores
from kg_assets.ranking.fitted import FittedEnsembles
from kg_assets.scores import Matrix
from kg_assets.sources.files import SourceFiles

PREVIEW_ROWS = 20


def table(rows: pl.DataFrame) -> dg.MetadataValue:
    shown = rows.with_columns(pl.selectors.float().cast(pl.Float64).round(4).fill_nan(None))
    columns = [dg.TableColumn(name, str(kind)) for name, kind in shown.schema.items()]
    return dg.MetadataValue.table([dg.TableRecord(row) for row in shown.to_dicts()], dg.TableSchema(columns))


def any_table(rows: pl.DataFrame) -> Metadata:
    return {"dagster/row_count": len(rows), "first rows": table(rows.head(PREVIEW_ROWS))}


def source(value: SourceFiles) -> Metadata:
    if not value.files:
        return {"files": "none: the graph is synthetic"}
    files = pl.DataFrame([asdict(file) for file in value.files]).drop("url")
    return {"files": table(files), "name files not fetched": ", ".join(value.missing) or "none"}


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
    return {"dagster/row_count": len(value), "on the test split": table(run_summary(value))}
