"""Find the drugs and the diseases: the two types that the target relation joins."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from kg_assets.errors import UserError
from kg_assets.graph.rows import at, turned
from kg_assets.graph.typed import UNTYPED
from kg_assets.settings.graph import GraphSettings

_DRUG_TYPE = re.compile(r"(drug|compound|chemical)s?", re.IGNORECASE)
_DISEASE_TYPE = re.compile(r"(disease|disorder|condition|indication)s?", re.IGNORECASE)


@dataclass(frozen=True)
class Sides:
    drug_type: str
    disease_type: str
    types: pl.Series
    """Every node's type, never null."""
    declared: bool
    """Whether the source gave the two types, so that they cover more than the target's ends."""


def find_sides(nodes: pl.DataFrame, targets: pl.DataFrame, settings: GraphSettings) -> Sides:
    """Type the untyped ends of the target edges, whichever way round each edge is written."""
    types = nodes["type"]
    drug_type, disease_type = _joined_types(types, targets, settings)
    declared = bool(types.is_in([drug_type, disease_type]).any())
    targets = targets.filter(pl.col("head") != pl.col("tail")).select("head", "tail").unique()

    # An untyped node leans to the side on which it is mostly written. A typed one outweighs any such count.
    heads, tails = (np.bincount(targets[end].to_numpy(), minlength=len(nodes)) for end in ("head", "tail"))
    typed = types.replace_strict({drug_type: 1, disease_type: -1}, default=0).fill_null(0).to_numpy()
    lean = pl.Series(np.where(typed, typed * (len(targets) + 1), heads - tails))
    targets = turned(targets, where=at("head", lean) < at("tail", lean))

    number = pl.int_range(len(nodes), dtype=pl.UInt32, eager=True)
    drug, disease = (number.is_in(targets[end].implode()) & types.is_null() for end in ("head", "tail"))
    if (drug & disease).any():
        raise UserError(
            f"'{nodes['id'].filter(drug & disease)[0]}' is at both ends of '{settings.target}', so it is "
            "unclear whether it is a drug or a disease. Correct its rows, or give a nodes file with types."
        )
    found = pl.when(drug).then(pl.lit(drug_type)).when(disease).then(pl.lit(disease_type))
    types = nodes.select(pl.coalesce("type", found, pl.lit(UNTYPED))).to_series()
    return Sides(drug_type, disease_type, types, declared)


def _joined_types(types: pl.Series, targets: pl.DataFrame, settings: GraphSettings) -> tuple[str, str]:
    ends = targets.select(head=at("head", types), tail=at("tail", types))
    counts = {(head, tail): count for head, tail, count in ends.group_by(pl.all()).len().iter_rows()}
    if not counts.keys() - {(None, None)}:
        return _named(types, _DRUG_TYPE, "drug"), _named(types, _DISEASE_TYPE, "disease")
    head, tail = max(
        counts, key=lambda pair: (-pair.count(None), pair[0] != pair[1], counts[pair], str(pair))
    )
    if head == tail:
        raise UserError(
            f"'{settings.target}' joins nodes of the one type '{head}', but the target relation must join "
            "drugs to diseases. Name another target, or correct the nodes' types."
        )
    if _DISEASE_TYPE.fullmatch(head or "") or _DRUG_TYPE.fullmatch(tail or ""):
        head, tail = tail, head
    elif counts[head, tail] == counts.get((tail, head)) and not (
        _DRUG_TYPE.fullmatch(head or "") or _DISEASE_TYPE.fullmatch(tail or "")
    ):
        raise UserError(
            f"'{settings.target}' runs both ways between '{head}' and '{tail}', so it is unclear which are "
            'the drugs. Under [graph], add rename_types = { "THE TYPE" = "drug" }.'
        )
    return head or _named(types, _DRUG_TYPE, "drug"), tail or _named(types, _DISEASE_TYPE, "disease")


def _named(types: pl.Series, pattern: re.Pattern[str], default: str) -> str:
    return next(filter(pattern.fullmatch, types.drop_nulls().unique().sort()), default)
