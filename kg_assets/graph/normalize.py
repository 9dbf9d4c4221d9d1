"""From a source's rows to the graph that the paper trains on, with a count of what each step drops."""

import re
from dataclasses import dataclass, field

import polars as pl

from kg_assets.errors import UserError
from kg_assets.graph.numbering import IN_EARLIER_SPLIT, NOT_IN_TRAIN, numbered_graph
from kg_assets.graph.releases import compare_releases
from kg_assets.graph.rows import TypedRows, at, number_in, turned, type_rows, written_as
from kg_assets.graph.target import Sides, find_sides
from kg_assets.graph.typed import EDGE, UNTYPED, Graph, RawGraph
from kg_assets.settings.graph import GraphSettings
from kg_assets.settings.spelling import did_you_mean

_PROTEIN_TYPE = re.compile(r"(gene|protein|target)s?([/_ -](or[_ -])?(gene|protein)s?)?", re.IGNORECASE)
_DRUG, _OTHER, _DISEASE = range(3)
_ENDS = ("head", "tail")


@dataclass
class _Sieve:
    """The rows that are left, and how many went for each reason."""

    rows: pl.DataFrame
    dropped: dict[str, int] = field(default_factory=dict)

    def keep(self, rows: pl.DataFrame, reason: str) -> None:
        if len(rows) < len(self.rows):
            self.dropped[reason] = len(self.rows) - len(rows)
        self.rows = rows

    def drop(self, condition: pl.Expr, reason: str) -> None:
        self.keep(self.rows.filter(~condition), reason)

    def among(self, end: str, condition: pl.Expr) -> pl.Expr:
        """Whether the node at this end is in any row that meets the condition."""
        rows = self.rows.filter(condition)
        return pl.col(end).is_in(pl.concat([rows["head"], rows["tail"]]).unique().implode())


def normalize(raw: RawGraph, settings: GraphSettings) -> Graph:
    typed = type_rows(raw, settings)
    target = _target_name(typed, settings)
    _check_named_relations(typed, settings)
    is_target = pl.col("relation") == target
    # The newer release decides nothing about the graph, or its drugs and diseases would stand out.
    by_time = "older" in raw.triples
    decides = pl.col("part") == 0 if by_time else pl.lit(True)
    targets = typed.rows.filter(is_target & decides)
    if targets.is_empty():
        raise UserError(f"The older release has no '{target}' edge to learn from. Give a later one.")
    sides = find_sides(typed.nodes, targets, settings)
    side = sides.types.replace_strict(
        {sides.drug_type: _DRUG, sides.disease_type: _DISEASE}, default=_OTHER, return_dtype=pl.Int8
    )
    head, tail = at("head", side), at("tail", side)
    is_pair = (head - tail).abs() == _DISEASE - _DRUG

    sieve = _Sieve(typed.rows)
    if "negatives" in raw.negatives:
        denied = _denials(raw.negatives["negatives"], typed, target).filter(is_pair)
        denied = denied.with_columns(part=pl.lit(by_time, pl.UInt8))
        sieve.rows = pl.concat([sieve.rows, denied], how="diagonal")
    if settings.relations:
        # Every drug-disease edge stays, or a contraindication could be predicted as new.
        sieve.drop(
            ~written_as(settings.relations) & ~is_target & ~is_pair, "edges of relations that are not kept"
        )
    sieve.drop(is_target & ~is_pair, f"target edges that are not {sides.drug_type} to {sides.disease_type}")
    for kind in _unwanted_types(sides, settings):
        touches = pl.any_horizontal(at(end, sides.types == kind) for end in _ENDS)
        sieve.drop(touches, f"edges of the type '{kind}', which is not in keep_types")
    for kind, code in (("drug-drug", _DRUG), ("disease-disease", _DISEASE)):
        if sides.declared and kind not in settings.keep_edges:
            sieve.drop((head == code) & (tail == code), f"{kind} edges, which are not in keep_edges")

    backwards = (head > tail) | ((head == tail) & (pl.col("head") > pl.col("tail")))
    rows = turned(sieve.rows, where=backwards if settings.undirected else backwards & is_pair)
    sieve.keep(rows.select(*EDGE, "part").unique(), "repeated edges")
    if by_time:
        sieve.rows = compare_releases(sieve.rows)
        sieve.drop(~decides & ~is_pair, "edges that the newer release adds, other than drug-disease pairs")
    elif len(raw.triples) > 1:
        sieve.keep(sieve.rows.sort("part").unique([*EDGE], keep="first"), IN_EARLIER_SPLIT)
    sieve.rows = sieve.rows.with_columns(annotation=is_pair & ~is_target)
    _prune(sieve, is_target, side, settings, decides=decides)

    trains = (pl.col("part") == 0) & ~pl.col("annotation")
    unknown = ~sieve.among("head", trains) | ~sieve.among("tail", trains)
    sieve.drop(unknown & ~pl.col("annotation"), NOT_IN_TRAIN)
    sieve.drop(unknown, "annotations with a node that is in no training edge")
    if sieve.rows.filter(is_target).is_empty():
        steps = "; ".join(f"{count:,} {reason}" for reason, count in sieve.dropped.items())
        raise UserError(f"No '{target}' edge is left after dropping: {steps}. Check the [graph] settings.")
    if by_time and sieve.rows.filter(is_target & ~decides).is_empty():
        raise UserError(
            f"The newer release adds no '{target}' edge between drugs and diseases of the older one, so "
            "there is nothing to test. Check that the two files are the right way round."
        )
    return numbered_graph(
        sieve.rows, typed.nodes, sides, target=target, extra_tests=raw.extra_tests, dropped=sieve.dropped
    )


def _target_name(typed: TypedRows, settings: GraphSettings) -> str:
    names = typed.rows.group_by("written", "relation").len().cast({pl.Categorical: pl.String})
    names = names.sort("len", "written", descending=[True, False])
    wanted = settings.target.lower()
    for column in (pl.col("relation").str.to_lowercase(), pl.col("written")):
        if len(found := names.filter(column == wanted)):
            return str(found["relation"][0])
    present = names["relation"].unique(maintain_order=True).to_list()
    more = f" and {len(present) - 40:,} more" if len(present) > 40 else ""
    raise UserError(
        f"No edge has the target relation '{settings.target}'. The relations are: {', '.join(present[:40])}"
        f"{more}. Name the one that joins drugs to diseases with --target, or as 'target' under [graph]. "
        "If there is none, add the graph with --no-target, for `kg-assets benchmark`."
    )


def _denials(negatives: pl.DataFrame, typed: TypedRows, target: str) -> pl.DataFrame:
    """The target's true negatives, as a relation of their own. As annotations, they are not predicted."""
    spellings = typed.rows.filter(relation=target)["written"].unique().cast(pl.String)
    rows = negatives.cast(pl.String).filter(pl.col("relation").str.to_lowercase().is_in(spellings.implode()))
    return rows.select(
        number_in(typed.nodes["id"], pl.col(_ENDS)),
        relation=pl.lit(f"not {target}", pl.Categorical),
    ).drop_nulls()


def _check_named_relations(typed: TypedRows, settings: GraphSettings) -> None:
    """A misspelt `reverse` would exchange drugs and diseases without a word."""
    present = typed.rows["written"].unique().cast(pl.String).sort().to_list()
    for relation in settings.reverse:
        if relation.lower() not in present:
            hint = did_you_mean(relation, present, otherwise="Name it as the file does, or remove it.")
            raise UserError(f"graph.reverse names '{relation}', but no edge has that relation. {hint}")


def _unwanted_types(sides: Sides, settings: GraphSettings) -> list[str]:
    present = sides.types.unique().sort().to_list()
    others = [kind for kind in present if kind not in (sides.drug_type, sides.disease_type, UNTYPED)]
    if settings.keep_types == "all":
        return []
    if settings.keep_types == "proteins":
        # Where no type is called a gene or protein, dropping the rest would leave only the target edges.
        unwanted = [kind for kind in others if not _PROTEIN_TYPE.fullmatch(kind)]
        return unwanted if len(unwanted) < len(others) else []
    wanted = {kind.lower() for kind in settings.keep_types}
    for kind in sorted(wanted - {kind.lower() for kind in present}):
        raise UserError(f"graph.keep_types names '{kind}', but the types are: {', '.join(present)}.")
    return [kind for kind in others if kind.lower() not in wanted]


def _prune(
    sieve: _Sieve, is_target: pl.Expr, side: pl.Series, settings: GraphSettings, *, decides: pl.Expr
) -> None:
    if "unlinked" in settings.prune:
        to_other = pl.any_horizontal(at(end, side) == _OTHER for end in _ENDS)
        linked = pl.all_horizontal(sieve.among(end, to_other) for end in _ENDS)
        sieve.drop(is_target & ~linked, "target edges of a drug or disease with no protein edge")
    if "untreated" in settings.prune:
        idle = pl.any_horizontal(
            (at(end, side) != _OTHER) & ~sieve.among(end, is_target & decides) for end in _ENDS
        )
        sieve.drop(idle, "edges of a drug or disease with no target edge")
