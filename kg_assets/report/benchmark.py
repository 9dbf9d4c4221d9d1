"""The benchmark's section of the report, which stands alone where a graph has no predictions."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from kg_assets.evaluation.benchmark.summary import by_relation, leaderboard
from kg_assets.evaluation.benchmark.table import OVERALL
from kg_assets.graph.benchmark.indexed import BenchmarkSplits
from kg_assets.graph.indexed import SPLIT_NAMES
from kg_assets.ranking.benchmark.ensembles import ENSEMBLES, Member
from kg_assets.report.curves import benchmark_curve
from kg_assets.report.provenance import provenance_section
from kg_assets.report.rendering import render
from kg_assets.settings.kg import KgSettings
from kg_assets.sources.files import SourceFiles

MOST_ROWS = 50
"""Of a table that grows with the relations."""

# Text from users is escaped, so only the page's own markup can match these.
_LAST_LINK = '<a href="#provenance">'
_LAST_SECTION = '<section id="provenance">'


def benchmark_section(
    *,
    metrics: pl.DataFrame,
    splits: BenchmarkSplits,
    members: Sequence[Member],
    curves: Mapping[str, pl.DataFrame],
    left_out: Sequence[str],
    source: SourceFiles,
    settings: KgSettings,
) -> str:
    """`curves` has each model's `BenchmarkModel.curve`, and `left_out` the models with no result."""
    board = leaderboard(metrics)
    rankers = board["model"].to_list()
    featured = ENSEMBLES[0] if ENSEMBLES[0] in rankers else rankers[0]
    mrrs = metrics.filter(pl.col("relation") != OVERALL, metric="mrr")
    heat = mrrs.sort("edges", "relation", descending=[True, False]).pivot(
        "model", index="relation", values="value"
    )
    return render(
        "benchmark.jinja",
        board=board,
        against=metrics["against"][0],
        heat=heat.select("relation", *rankers),
        featured=featured,
        by_relation=by_relation(metrics, featured),
        members=sorted(members, key=lambda member: -member.weight) if featured in ENSEMBLES else [],
        left_out=left_out,
        curves=[benchmark_curve(model, own) for model, own in curves.items() if own["valid_mrr"].count() > 1],
        splits=splits,
        **_split_tables(splits),
        most=MOST_ROWS,
        about=settings.about,
        provenance=provenance_section(source, settings, of=["benchmark"]),
    )


def with_benchmark(name: str, page: str | None, section: str) -> str:
    """The graph's drug-disease report with the section in it, or without one a page of its own."""
    if page is None:
        return render("benchmark_page.jinja", name=name, section=section)
    linked = page.replace(_LAST_LINK, f'<a href="#benchmark">Benchmark</a>{_LAST_LINK}', 1)
    return linked.replace(_LAST_SECTION, f"{section}\n{_LAST_SECTION}", 1)


def _split_tables(splits: BenchmarkSplits) -> dict[str, Any]:
    def negatives(*, sampled: bool) -> list[int | None]:
        return [None, *(len(splits.negatives.filter(split=own, sampled=sampled)) for own in SPLIT_NAMES[1:])]

    sizes = {
        "Split": SPLIT_NAMES,
        "Edges": [len(splits.edges(split)) for split in SPLIT_NAMES],
        "The source's negatives": negatives(sampled=False),
        "Sampled negatives": negatives(sampled=True),
    }
    vanished = splits.vanished["relation"].value_counts(name="edges")
    return {
        "sizes": pl.DataFrame(sizes),
        "leakage": splits.leakage.sort("edges", descending=True, maintain_order=True),
        "vanished": vanished.sort("edges", "relation", descending=[True, False]),
    }
