"""A built graph as text: OpenBioLink's tables, N-Triples and BEL."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import polars as pl

from kg_assets.sources.build.built import BuiltGraph

ENTITY = "https://identifiers.org/"
RELATION = "urn:kg-assets:relation:"
NODE_TYPE = "urn:kg-assets:type:"
_IS_OF_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
_LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"

_BEL_FUNCTIONS = {
    "protein": "p",
    "disease": "path",
    "phenotype": "path",
    "gene function": "bp",
    "pathway": "bp",
}
"""Drugs and anatomy are abundances."""

_BEL_VERBS = {
    "ACTIVATION": "increases",
    "INHIBITION": "decreases",
    "BINDACT": "directlyIncreases",
    "BINDINH": "directlyDecreases",
    "CATALYSIS": "regulates",
    "EXPRESSION": "regulates",
    "REACTION": "regulates",
    "IS_A": "isA",
    "PART_OF": "partOf",
}
"""By a part of the edge type's name. Every other edge is an association."""


def write_table(rows: pl.DataFrame, path: Path, *, header: bool) -> None:
    rows.write_csv(path, separator="\t", include_header=header, quote_style="never")


def write_ntriples(graph: BuiltGraph, path: Path) -> None:
    """A negative has a predicate of its own, `NOT_...`. Each edge's source and score follow as a comment."""
    nodes = graph.nodes.with_columns(iri=pl.format("<" + ENTITY + "{}>", _encoded("id")))
    described = [
        nodes.select(
            line=pl.format("{} " + _IS_OF_TYPE + " <" + NODE_TYPE + "{}> .", "iri", _encoded("type"))
        ),
        nodes.select(line=pl.format("{} " + _LABEL + " {} .", "iri", _quoted("name"))).drop_nulls(),
    ]
    head, tail = (_for_end(end, nodes, "iri") for end in ("head", "tail"))
    comment = pl.concat_str("source", "score", separator=" ", ignore_nulls=True)
    statements = [
        edges.lazy().select(
            line=pl.format("{} <" + RELATION + sign + "{}> {} . # {}", head, "relation", tail, comment)
        )
        for edges, sign in ((graph.edges, ""), (graph.negatives, "NOT_"))
    ]
    _write_lines([*(lines.lazy() for lines in described), *statements], path)


def write_bel(graph: BuiltGraph, path: Path) -> None:
    """A script that needs nothing from the web. BEL cannot deny a statement, so it has no negatives."""
    nodes = graph.nodes.with_columns(
        pl.col("id").str.splitn(":", 2).struct.rename_fields(["space", "local"]).alias("parts")
    ).unnest("parts")
    function = pl.col("type").replace_strict(_BEL_FUNCTIONS, default="a")
    name = (" ! " + _quoted("name")).fill_null("")
    nodes = nodes.with_columns(term=pl.format('{}({}:"{}"{})', function, "space", _encoded("local"), name))
    start = [
        'SET DOCUMENT Name = "OpenBioLink, built by kg-assets"',
        'SET DOCUMENT Version = "1.0.0"',
        'SET DOCUMENT Authors = "The curators of the source databases"',
        'SET DOCUMENT ContactInfo = "See the citation of each statement."',
        'SET DOCUMENT Description = "The terms of each source database apply."',
        *(f'DEFINE NAMESPACE {space} AS PATTERN ".+"' for space in nodes["space"].unique().sort()),
        *(f'DEFINE ANNOTATION {key} AS PATTERN ".+"' for key in ("EdgeType", "Score")),
    ]
    parts = [pl.LazyFrame({"line": start})]
    head, tail = (_for_end(end, nodes, "term") for end in ("head", "tail"))
    score = pl.format('SET Score = "{}"\n', "score").fill_null("")
    for (relation, source), edges in graph.edges.group_by("relation", "source", maintain_order=True):
        verb = next((verb for part, verb in _BEL_VERBS.items() if part in relation), "association")
        # A new citation clears the annotations before it.
        context = [
            f'SET Citation = {{"Other", "{source}"}}',
            f'SET Evidence = "Recorded in {source}"',
            f'SET EdgeType = "{relation}"',
        ]
        statement = pl.format("{}{} " + verb + " {}", score, head, tail)
        parts += [pl.LazyFrame({"line": context}), edges.lazy().select(line=statement)]
    _write_lines(parts, path)


EXPORTS: dict[str, tuple[str, Callable[[BuiltGraph, Path], None]]] = {
    "ntriples": ("graph.nt", write_ntriples),
    "bel": ("graph.bel", write_bel),
}


def _encoded(column: str) -> pl.Expr:
    return pl.col(column).map_elements(lambda text: quote(text, safe=":"), return_dtype=pl.String)


def _quoted(column: str) -> pl.Expr:
    return '"' + pl.col(column).str.replace_all(r'["\\]', r"\$0") + '"'


def _for_end(end: str, nodes: pl.DataFrame, column: str) -> pl.Expr:
    """An end's enum lists the nodes in their order, so its code is the node's row."""
    return pl.col(end).map_batches(
        lambda ids: nodes[column].gather(ids.to_physical()), return_dtype=pl.String, is_elementwise=True
    )


def _write_lines(parts: list[pl.LazyFrame], path: Path) -> None:
    pl.concat(parts).sink_csv(path, include_header=False, quote_style="never")
