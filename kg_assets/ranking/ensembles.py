"""The paper's two ensembles, beside `ensemble-auto`."""

from collections.abc import Mapping

import polars as pl

from kg_assets.evaluation.candidates import View, candidates, views
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.evaluation.rankings import DEFAULT_RANKER
from kg_assets.graph.indexed import Splits
from kg_assets.ranking.aggregation import add_up, product_of_experts
from kg_assets.ranking.auto.apply import auto_scores
from kg_assets.ranking.auto.fit import fit_auto
from kg_assets.ranking.fitted import FittedEnsembles
from kg_assets.scores import Matrices, Matrix, OnDemand
from kg_assets.settings.ranking import Aggregation


def best_five(models: Matrices, splits: Splits) -> list[str]:
    """The five models with the best validation Precision@100, ties going to the better average precision."""
    validation = candidates(splits, "valid", "paper")

    def merit(model: str) -> tuple[float, float]:
        ranks = HitRanks.of(validation.take(models[model]), validation)
        return ranks.precision_at(100), ranks.average_precision()

    return sorted(models, key=merit, reverse=True)[:5]


def paper_ensembles(
    members: Mapping[str, list[str]],
    models: Matrices,
    top_k: Mapping[str, pl.DataFrame],
    splits: Splits,
    aggregation: Aggregation,
) -> Matrices:
    """Each ensemble's block for each view, from its members' `normalize_top_k` tables."""
    by_view = views(splits)
    wanted = {view.key(ensemble): (ensemble, view) for ensemble in members for view in by_view}

    def block(ensemble: str, view: View) -> Matrix:
        among = by_view[view]
        if aggregation == "product":
            return product_of_experts((among.take(models[model]) for model in members[ensemble]), among)
        tables = (
            top_k[model].filter(split=view.split, candidates=view.candidates) for model in members[ensemble]
        )
        kept = ((table["cell"].to_numpy(), table["value"].to_numpy()) for table in tables)
        return add_up(kept, among, mean=aggregation == "mean")

    return OnDemand(wanted, lambda key: block(*wanted[key]))


def fit_ensembles(
    models: Matrices,
    top_k: Mapping[str, pl.DataFrame],
    splits: Splits,
    *,
    aggregation: Aggregation,
    seed: int,
) -> FittedEnsembles:
    graph = splits.known("train")
    recipe = fit_auto(graph, splits.pairs("valid"), models, seed=seed)
    members = {"ensemble-all": list(models), "ensemble-top5": best_five(models, splits)}
    return FittedEnsembles(
        members={DEFAULT_RANKER: [member.name for member in recipe.members if member.weight > 0], **members},
        matrices=OnDemand([DEFAULT_RANKER], lambda _: auto_scores(recipe, graph, models)),
        blocks=paper_ensembles(members, models, top_k, splits, aggregation),
        recipe=recipe,
    )
