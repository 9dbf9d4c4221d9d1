"""Predictions and explanations, laid out for a terminal."""

import json
import re
from typing import TYPE_CHECKING, Any

import polars as pl

from kg_assets.cli.output import Format, print_table, say
from kg_assets.ranking.predictions.rows import pair_wording
from kg_assets.ranking.predictions.stored import Predictions
from kg_assets.settings.about import AboutSettings

if TYPE_CHECKING:
    from kg_assets.ranking.predictions.explanation import Explanation

_WIDEST_NAME = 40
_MOST_ANNOTATED = 10
_NOT_REASONING = "Supporting evidence from the graph. It is not the models' reasoning."


def print_predictions(
    rows: pl.DataFrame, predictions: Predictions, *, for_disease: str | None, for_drug: str | None
) -> None:
    """Names stand for ids, and the drug or disease that was asked about is named once."""
    if rows.is_empty():
        say("No new pair is left to show.")
        return
    asked = "disease" if for_disease is not None else "drug" if for_drug is not None else None
    if asked:
        say(_printable(f"New pairs for {rows[f'{asked}_name'][0]} ({rows[asked][0]})"))
    table = rows.select(
        *([pl.col(f"rank_in_{asked}").alias("#")] if asked else []),
        "rank",
        *(_shortened(f"{end}_name").alias(end) for end in ("drug", "disease") if end != asked),
        "score",
        models=pl.format(f"{{}}/{len(predictions.models)}", "models_agreeing"),
        enriched=pl.Series([_times(value) for value in rows["enrichment"]]),
        specificity=pl.col("specificity").cast(pl.Decimal(scale=1)),
        evidence=pl.Series([_evidence(row) for row in rows.iter_rows(named=True)]),
    )
    print_table(table)
    say(
        f"\nrank: among all {predictions.count:,} new pairs. "
        f"models: how many have the pair in their top {predictions.top_k:,}.\n"
        "enriched: held-out pairs at this depth of the test ranking, against chance. Not a probability.\n"
        "specificity: near 0 if the drug's and the disease's popularity explain the score.\n"
        "evidence: shared proteins, similar drugs known for the disease, similar diseases of the drug.\n"
        "These are hypotheses for research. Ids and links: --out FILE.xlsx. One pair: kg-assets explain"
    )


def say_annotated(annotated: pl.DataFrame, *, each: bool) -> None:
    for (relation,), rows in annotated.sort("relation", "drug_name").group_by(
        "relation", maintain_order=True
    ):
        say(_printable(f"Not ranked, because the source lists them as '{relation}': {len(rows):,}"))
        if each:
            for parts in rows.select("drug_name", "wording", "disease_name").head(_MOST_ANNOTATED).rows():
                say(_printable(f"  {' '.join(parts)}"))
            if len(rows) > _MOST_ANNOTATED:
                say(f"  and {len(rows) - _MOST_ANNOTATED:,} more")


def print_explanation(
    found: "Explanation", predictions: Predictions, about: AboutSettings, form: Format
) -> None:
    tables: dict[str, pl.DataFrame] = vars(found)
    if form == Format.table:
        _print_case(found, predictions, pair_wording(predictions, predictions.target, about))
        return
    if form == Format.json:
        records = {name: json.loads(rows.write_json()) for name, rows in tables.items()}
        print(json.dumps(records | {"pair": records["pair"][0]}))
    else:
        sections = [rows.select(pl.lit(name).alias("section"), pl.all()) for name, rows in tables.items()]
        print_table(pl.concat(sections, how="diagonal_relaxed"), form)
    say(_NOT_REASONING)


def _print_case(found: "Explanation", predictions: Predictions, treats: str) -> None:
    row = found.pair.row(0, named=True)
    drug, disease = row["drug_name"], row["disease_name"]
    lines = [f"{row[f'{end}_name']} ({row[end]}) {row[f'{end}_link'] or ''}" for end in ("drug", "disease")]
    lines += ["", *_verdict(row, found.listed, predictions)]
    print("\n".join(_printable(line).rstrip() for line in lines))

    share = pl.format("{}%", (100 * pl.col("share")).round().cast(pl.Int64))
    where = "Where each ranker puts it" if found.listed.is_empty() else "Where each ranker would put it"
    _section(
        f"{where} among the new pairs, and its share of the score", found.rankers.with_columns(share=share)
    )
    print(f"\n{_NOT_REASONING}")
    if row["little_evidence"]:
        print(
            "There is little beyond popularity: no shared protein, and no more similar pairs than by chance."
        )
    for end in ("drug", "disease"):
        if not row[f"{end}_proteins"]:
            print(f"The graph links the {end} to no protein, so there can be no path.")
    paths, is_short = found.paths.select("strength", "path"), found.paths["second"].is_null()
    if row["drug_proteins"] and row["disease_proteins"]:
        _section(f"Paths through one protein: {row['shared_proteins']:,}", paths.filter(is_short))
        _section(f"Paths through two proteins: {row['two_protein_paths']:,}", paths.filter(~is_short))
    _section(
        f"Drugs like {drug}, each of which {treats} {disease}: {row['similar_drugs']}", found.similar_drugs
    )
    _section(
        f"Diseases like {disease} that {drug} {treats}: {row['similar_diseases']}", found.similar_diseases
    )


def _verdict(row: dict[str, Any], listed: pl.DataFrame, predictions: Predictions) -> list[str]:
    score = f"Score {row['score']:.3f}, specificity {row['specificity']:.1f}."
    if len(listed):
        return [
            f"Not a new prediction. The source lists this pair as '{relation}': "
            f"{row['drug_name']} {wording} {row['disease_name']}."
            for relation, wording in listed.rows()
        ] + [score]
    return [
        f"Rank {row['rank']:,} of {predictions.count:,} new pairs: "
        f"{row['rank_in_disease']:,} for this disease, {row['rank_in_drug']:,} for this drug. {score}",
        f"{row['models_agreeing']} of {len(predictions.models)} models have it in their top "
        f"{predictions.top_k:,}.",
        f"At this depth of the test ranking, held-out pairs were {_times(row['enrichment'])} as common as by "
        "chance. That is not a probability."
        if predictions.depths_match
        else "The test held out whole diseases or drugs, so it gives no enrichment for this depth.",
    ]


def _section(title: str, rows: pl.DataFrame) -> None:
    print(f"\n{_printable(title)}")
    if len(rows):
        print_table(rows.drop("id", strict=False))


def _evidence(row: dict[str, Any]) -> str:
    if row["little_evidence"]:
        return "little beyond popularity"
    same_target = f" ({row['same_target_drugs']} same target)" if row["same_target_drugs"] else ""
    parts = [
        (row["shared_proteins"], "protein", ""),
        (row["similar_drugs"], "drug", same_target),
        (row["similar_diseases"], "disease", ""),
    ]
    return ", ".join(f"{count} {noun}{'s' * (count > 1)}{note}" for count, noun, note in parts if count)


def _times(ratio: float | None) -> str:
    if ratio is None:
        return "-"
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.1f}x"


def _shortened(column: str) -> pl.Expr:
    name = pl.col(column)
    return (
        pl.when(name.str.len_chars() > _WIDEST_NAME)
        .then(name.str.head(_WIDEST_NAME - 3) + "...")
        .otherwise(name)
    )


def _printable(text: str) -> str:
    """An escape code in a name would steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
