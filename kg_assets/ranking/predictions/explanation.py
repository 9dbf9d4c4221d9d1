"""The case for one pair, with names."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from kg_assets.ranking.predictions.cases import Explainer
from kg_assets.ranking.predictions.rows import listed_rows, named_rows


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """The paths and the similar nodes are evidence from the graph. They are not the models' reasoning."""

    pair: pl.DataFrame
    """One row, as in the predictions. It has no rank if the source lists the pair."""
    listed: pl.DataFrame
    """The `relation`s under which the source lists the pair, with their `wording`. Empty for a new pair."""
    rankers: pl.DataFrame
    """`ranker`, its `rank` of the pair, and its `contribution` to the score and `share` of it."""
    paths: pl.DataFrame
    """`path` in words, `strength`, and the ids of its `first` protein and of any `second`."""
    similar_drugs: pl.DataFrame
    """Known for the disease: `id`, `name`, `similarity`, `shared_diseases`, `shared_proteins`, `such_as`."""
    similar_diseases: pl.DataFrame
    """Known for the drug, laid out likewise with `shared_drugs`."""


def explain_pair(explainer: Explainer, *, drug: int, disease: int, most: int) -> Explanation:
    predictions, about, nodes = explainer.predictions, explainer.about, explainer.nodes
    pairs = np.array([[drug, disease]])
    row, cases = named_rows(predictions, pairs, about), explainer.cases(pairs, most=most)

    def in_words(path: dict[str, Any]) -> str:
        text = str(row["drug_name"][0])
        for edge, node in (("into", "first"), ("between", "second"), ("out_of", None)):
            if path[edge] is not None:
                text += f" -[{path[edge]}]-> " if path[f"{edge}_forward"] else f" <-[{path[edge]}]- "
                text += nodes["name"][path[node]] if node else row["disease_name"][0]
        return text

    def similar(kind: str, partners: str) -> pl.DataFrame:
        return cases.analogues.filter(kind=kind).select(
            pl.lit(nodes["id"]).gather("other").alias("id"),
            pl.lit(nodes["name"]).gather("other").alias("name"),
            "similarity",
            pl.col("partners").alias(partners),
            shared_proteins="proteins",
            such_as=pl.lit(nodes["name"]).gather("protein"),
        )

    paths = pl.DataFrame(
        {
            "path": pl.Series(list(map(in_words, cases.paths.to_dicts())), dtype=pl.String),
            "strength": cases.paths["strength"],
            **{place: nodes["id"].gather(cases.paths[place]) for place in ("first", "second")},
        }
    )
    return Explanation(
        pair=row,
        listed=listed_rows(predictions, about, drug=drug, disease=disease).select("relation", "wording"),
        rankers=cases.standings.drop("pair"),
        paths=paths,
        similar_drugs=similar("drug", "shared_diseases"),
        similar_diseases=similar("disease", "shared_drugs"),
    )
