"""`ensemble-all` and `ensemble-auto`: weighted sums of the models' scores, evaluated in one pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.evaluation.benchmark.evaluated import Evaluated, evaluate_panel
from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.ranks import panel_ranks
from kg_assets.evaluation.benchmark.scorer import Against, Scorer
from kg_assets.graph.benchmark.indexed import BenchmarkSplits
from kg_assets.ranking.benchmark.rivals import Rivals
from kg_assets.ranking.benchmark.weights import Blends, fit_weights, spread

Sampled = TypeVar("Sampled", bound=np.generic)

ENSEMBLES = ("ensemble-auto", "ensemble-all")

VALIDATION_EDGES = 3000
_SCALE_EDGES = 200
_SCALE_NODES = 2048


@dataclass(frozen=True, kw_only=True)
class Member:
    name: str
    spread: float | None
    """What its scores are divided by. None if it is in neither ensemble."""
    weight: float
    """In `ensemble-auto`."""
    validation_mrr: float | None = None
    reason: str


@dataclass(frozen=True, kw_only=True)
class BenchmarkEnsembles:
    members: list[Member]
    against: Against
    positives: pl.DataFrame
    """As in `Evaluated`, for each `ensemble`."""
    negatives: pl.DataFrame

    @property
    def results(self) -> dict[str, Evaluated]:
        """Empty with fewer than two usable models."""
        return {
            name: Evaluated(
                against=self.against,
                positives=self.positives.filter(ensemble=name).drop("ensemble"),
                negatives=self.negatives.filter(ensemble=name).drop("ensemble"),
            )
            for name in self.positives["ensemble"].unique(maintain_order=True)
        }


def evaluate_ensembles(
    scorers: Mapping[str, Scorer], splits: BenchmarkSplits, *, against: Against = "all", threads: int = 1
) -> BenchmarkEnsembles:
    members = weigh_members(scorers, splits, against=against, threads=threads)
    usable = [member for member in members if member.spread]
    if len(usable) < 2:
        empty = pl.DataFrame(schema={"ensemble": pl.String})
        return BenchmarkEnsembles(members=members, against=against, positives=empty, negatives=empty)
    shares = np.array([[member.weight for member in usable], [1 / len(usable)] * len(usable)])
    blends = Blends([scorers[own.name] for own in usable], shares / np.array([own.spread for own in usable]))
    results = evaluate_panel(blends, splits, against=against, threads=threads)
    return BenchmarkEnsembles(
        members=members,
        against=against,
        positives=_stacked([result.positives for result in results]),
        negatives=_stacked([result.negatives for result in results]),
    )


def weigh_members(
    scorers: Mapping[str, Scorer], splits: BenchmarkSplits, *, against: Against, threads: int
) -> list[Member]:
    """By name. No test edge has a say."""
    edges = _sample(splits.triples("train"), _SCALE_EDGES)
    nodes = _sample(np.arange(len(splits.nodes)), _SCALE_NODES)
    spreads = {name: spread(scorers[name], edges, nodes) for name in sorted(scorers)}
    usable = {name: value for name, value in spreads.items() if value > 0}
    if len(usable) > 1 and len(splits.valid):
        members = _validated(scorers, usable, splits, against=against, threads=threads)
    else:
        reason = "The only usable model." if len(usable) == 1 else "No validation edges, so all weigh alike."
        members = [
            Member(name=name, spread=usable[name], weight=1 / len(usable), reason=reason) for name in usable
        ]
    for name in spreads.keys() - usable.keys():
        fault = "are all the same" if spreads[name] == 0 else "are not finite"
        members.append(Member(name=name, spread=None, weight=0, reason=f"Its scores {fault}."))
    return sorted(members, key=lambda member: member.name)


def _validated(
    scorers: Mapping[str, Scorer],
    spreads: Mapping[str, float],
    splits: BenchmarkSplits,
    *,
    against: Against,
    threads: int,
) -> list[Member]:
    edges, known = _sample(splits.triples("valid"), VALIDATION_EDGES), KnownEdges.for_validation(splits)
    models, scales = [scorers[name] for name in spreads], 1 / np.array(list(spreads.values()))
    fitted = fit_weights(
        Rivals.of(Blends(models, np.diag(scales)), edges, known, against=against, threads=threads)
    )
    # The fit saw only the closest rivals. Among all of them, it must still beat each model alone.
    choices = np.vstack([np.eye(len(models)), fitted])
    ranks = panel_ranks(Blends(models, choices * scales), edges, known, against=against, threads=threads)
    mrrs = [float((1 / own).mean()) for own in ranks]
    return [
        Member(
            name=name,
            spread=spreads[name],
            weight=float(weight),
            validation_mrr=mrr,
            reason=_reason(best=mrr == max(mrrs[:-1]), kept=weight > 0),
        )
        for name, weight, mrr in zip(spreads, choices[np.argmax(mrrs)], mrrs[:-1], strict=True)
    ]


def _reason(*, best: bool, kept: bool) -> str:
    if not kept:
        return "It adds no more than chance on validation."
    return "The best single model on validation." if best else "It raises the validation MRR."


def _sample(rows: NDArray[Sampled], most: int) -> NDArray[Sampled]:
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), min(most, len(rows)), replace=False))]


def _stacked(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(
        table.with_columns(ensemble=pl.lit(name)) for name, table in zip(ENSEMBLES, tables, strict=True)
    )
