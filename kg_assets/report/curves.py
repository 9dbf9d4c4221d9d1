"""The plots of precision and of training."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from kg_assets.evaluation.rankings import DEFAULT_RANKER
from kg_assets.report.plot import COLOURS, GREY, Axis, Plot, Series

_TITLES = {
    "all": "Among every drug x disease pair",
    "paper": "Among the test split's drugs x diseases",
    "unseen": "For held-out diseases or drugs",
}


def against_baselines(metrics: pl.DataFrame, candidates: str) -> Plot:
    rows = metrics.filter(split="test", candidates=candidates)
    return _precision(_TITLES[candidates], rows, "ranker", [DEFAULT_RANKER, "ease", "degree"], intervals=True)


def against_models(metrics: pl.DataFrame, candidates: str, models: Sequence[str]) -> Plot:
    """The paper's figure 4."""
    rows = metrics.filter(split="test", candidates=candidates)
    ensembles = [DEFAULT_RANKER, "ensemble-all", "ensemble-top5"]
    return _precision(_TITLES[candidates], rows, "ranker", ensembles, background=models)


def grid_plot(grid: pl.DataFrame, title: str, *, varying: str, **fixed: str) -> Plot:
    """The paper's figures 5 and 6. The product of experts has no cut or normalization to hold fixed."""
    chosen = pl.all_horizontal(pl.col(name) == value for name, value in fixed.items())
    if varying == "aggregation":
        chosen |= (pl.col("aggregation") == "product") & (pl.col("ensemble") == fixed["ensemble"])
    rows = grid.filter(chosen, split="test").sort(pl.col("aggregation") == "product", maintain_order=True)
    return _precision(title, rows, varying, rows[varying].unique(maintain_order=True).to_list())


def learning_curve(model: str, curve: pl.DataFrame, best_step: int) -> Plot:
    points = curve.select(x="step", y="valid_ap")
    return _learning(model, points, best_step, unit="step", measure="Average precision")


def benchmark_curve(model: str, curve: pl.DataFrame) -> Plot:
    points = curve.select(x="pass", y="valid_mrr")
    return _learning(model, points, points.sort("y", "x")["x"][-1], unit="pass", measure="MRR")


def _learning(model: str, points: pl.DataFrame, kept: int, *, unit: str, measure: str) -> Plot:
    points = points.drop_nulls()
    best = points.filter(x=kept)
    steps, values = points["x"].to_list(), points["y"].to_list()
    series = [
        Series(name=f"{unit} kept", colour=COLOURS[1], x=list(best["x"]), y=list(best["y"]), line=False),
        Series(name="validation", colour=COLOURS[0], x=steps, y=values, dots=False),
    ]
    x, y = Axis.up_to(unit.capitalize(), max(steps, default=1)), Axis.up_to(measure, max(values, default=1))
    return Plot(f"Learning curve of {model}", x, y, series)


def trials_plot(trials: Mapping[str, pl.DataFrame]) -> Plot | None:
    """The paper's figure 2, if there was a search. With under 100 candidates it shows average precision."""
    tables = [
        own.with_columns(x=place + pl.lit(np.linspace(-0.25, 0.25, len(own) + 2)[1:-1]))
        for place, own in enumerate(trials.values())
        if len(own) > 1
    ]
    if not tables:
        return None
    rows = pl.concat(tables, how="diagonal_relaxed")
    measure, title = "valid_precision_at_100", "Precision@100"
    if not rows[measure].count():
        measure, title = "valid_ap", "Average precision"
    rows = rows.drop_nulls(measure)
    series = [
        Series(name=name, colour=colour, x=list(own["x"]), y=list(own[measure]), line=False)
        for name, colour, own in (
            ("chosen", COLOURS[1], rows.filter("chosen")),
            ("other trials", GREY, rows.filter(~pl.col("chosen"))),
        )
    ]
    y = Axis.up_to(title, max(rows[measure], default=1), ".0%")
    width = max(400, 64 * len(trials))
    return Plot("Each trial on the validation split", Axis.of_labels("Model", list(trials)), y, series, width)


def _precision(
    title: str,
    rows: pl.DataFrame,
    by: str,
    names: Sequence[str],
    *,
    intervals: bool = False,
    background: Sequence[str] = (),
) -> Plot:
    rows = rows.filter(metric="precision").sort("k")
    ks = rows["k"].unique(maintain_order=True).to_list()

    def series(name: str, colour: str, legend: str | None = None) -> Series:
        own = rows.filter(pl.col(by) == name)
        return Series(
            name=name,
            colour=colour,
            x=[ks.index(k) for k in own["k"]],
            y=own["value"].to_list(),
            interval=(own["low"].to_list(), own["high"].to_list()) if intervals else None,
            dots=legend is None,
            legend=legend,
        )

    lines = [*map(series, names, COLOURS), *(series(name, GREY, "single models") for name in background)]
    x, y = Axis.of_labels("K, the number of top pairs", ks), Axis.up_to("Precision@K", 1, ".0%")
    return Plot(title, x, y, lines)
