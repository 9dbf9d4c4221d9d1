"""A few headline figures for each ranker, on the test split."""

from collections.abc import Sequence

import polars as pl

from kg_assets.evaluation.candidates import CandidateSet

_KS = (10, 100, 250, 500)


def telling_candidates(metrics: pl.DataFrame) -> CandidateSet:
    """Where whole diseases or drugs are held out, the top of `all` is of others, and can hold no hit."""
    return "unseen" if "unseen" in metrics["candidates"] else "all"


def headline(metrics: pl.DataFrame) -> pl.DataFrame:
    """`ranker`, `candidates`, `P@10` to `P@500` as far as they can be filled, and `AP`."""
    precision = (pl.col("metric") == "precision") & pl.col("k").is_in(_KS)
    chosen = metrics.filter(precision | (pl.col("metric") == "average_precision"), split="test")
    labelled = chosen.with_columns(label=pl.format("P@{}", "k").fill_null("AP"))
    return labelled.pivot("label", index=["ranker", "candidates"], values="value")


def run_summary(metrics: pl.DataFrame) -> pl.DataFrame:
    """A row for each ranker, with the candidate sets side by side."""
    table = headline(metrics)
    telling = telling_candidates(metrics)
    wanted = {telling: ("P@10", "P@100", "AP"), "paper": ("P@100", "P@250", "P@500", "AP")}
    columns = [
        pl.col(figure).filter(candidates=kind).first().alias(f"{kind} {figure}")
        for kind, figures in wanted.items()
        for figure in figures
        if figure in table.columns
    ]
    return _ensembles_first(table.group_by("ranker", maintain_order=True).agg(columns), by=f"{telling} AP")


def seeds_summary(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """The mean of each headline figure over several splits, with the standard deviation of AP."""
    table = pl.concat(map(headline, tables), how="diagonal")
    means = table.group_by("ranker", "candidates", maintain_order=True).agg(
        pl.selectors.float().mean(), pl.col("AP").std().alias("AP sd"), splits=pl.len()
    )
    return _ensembles_first(means, by="AP").sort("candidates", maintain_order=True)


def _ensembles_first(table: pl.DataFrame, *, by: str) -> pl.DataFrame:
    return table.sort(pl.col("ranker").str.starts_with("ensemble-"), by, descending=True, maintain_order=True)
