from itertools import product

import numpy as np
import polars as pl
import pytest

from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.evidence.counts import evidence_counts
from kg_assets.ranking.evidence.links import Links
from kg_assets.ranking.evidence.paths import strongest_paths, worded
from kg_assets.ranking.evidence.similarity import LEAST_SIMILARITY, analogues, similar_nodes
from kg_assets.settings.about import AboutSettings

TYPES = {"d": "drug", "x": "disease", "p": "protein"}
FIRST_PAIR = np.array([[0, 0]])


def graph_of(*triples):
    """An id's first letter gives its type."""
    rows = [triple.split() for triple in triples]
    ids = sorted({node for row in rows for node in row[::2]}, key=lambda node: ("dxp".index(node[0]), node))
    nodes = pl.DataFrame({"id": ids, "type": [TYPES[node[0]] for node in ids]})
    numbered = sorted((ids.index(head), relation, ids.index(tail)) for head, relation, tail in rows)
    schema = {"head": pl.UInt32, "relation": pl.String, "tail": pl.UInt32}
    edges, counts = pl.DataFrame(numbered, schema, orient="row"), nodes["type"].to_list().count
    return KnownGraph(nodes, counts("drug"), counts("disease"), "treats", edges, edges.clear())


@pytest.fixture(scope="module")
def random_graph():
    rng = np.random.default_rng(100)
    kinds = [("d", "treats", "x"), ("d", "binds", "p"), ("p", "causes", "x"), ("p", "touches", "p")]
    return graph_of(
        *(
            f"{head}{i} {relation} {tail}{j}"
            for (head, relation, tail), i, j in product(kinds, range(9), range(9))
            if rng.random() < 0.3
        )
    )


def walks(graph, drug, disease):
    """Every way through one protein or two, found edge by edge."""
    linked = {
        (a, b) for head, _, tail in graph.edges.rows() for a, b in [(head, tail), (tail, head)] if a != b
    }
    proteins, end = range(sum(graph.shape), len(graph.nodes)), graph.n_drugs + disease
    weight = {p: sum(a == p for a, _ in linked) ** -0.5 for p in proteins}
    short = {(p, None): weight[p] for p in proteins if {(drug, p), (p, end)} <= linked}
    long = {
        (p, q): weight[p] * weight[q]
        for p, q in product(proteins, proteins)
        if {(drug, p), (p, q), (q, end)} <= linked
    }
    return short, long


def test_paths_and_their_counts_equal_a_search_edge_by_edge(random_graph):
    links, pairs = Links.of(random_graph), np.argwhere(np.ones(random_graph.shape))
    paths, counts = strongest_paths(links, pairs, most=99), evidence_counts(links, similar_nodes(links))
    for number, pair in enumerate(pairs):
        short, long = walks(random_graph, *pair)
        found = {(first, second): strength for _, first, second, strength in paths.filter(pair=number).rows()}
        assert found == pytest.approx({key: (short | long)[key] for key in found})
        assert short.keys() <= found.keys()
        assert all(
            any(q == last and own > strength - 1e-6 for (_, last), own in found.items())
            for (_, q), strength in long.items()
        )
        assert counts.select("shared_proteins", "two_protein_paths").row(number) == (len(short), len(long))


def test_a_path_through_a_hub_comes_last():
    graph = graph_of(
        "d0 binds p0", "p0 causes x0", "d0 binds p1", "p1 causes x0", "d1 binds p0", "d2 binds p0"
    )
    paths = strongest_paths(Links.of(graph), FIRST_PAIR, most=5)
    assert graph.nodes["id"].gather(paths["first"]).to_list() == ["p1", "p0"]
    assert paths["strength"].to_list() == pytest.approx([2**-0.5, 4**-0.5])


def test_an_edge_is_worded_by_its_ends_and_keeps_its_direction():
    graph = graph_of("d0 activates p0", "d0 binds p0", "p1 inhibits p0", "p1 activates x0")
    about = AboutSettings(relation_wording={"protein activates disease": "is associated with"})
    path = worded(strongest_paths(Links.of(graph), FIRST_PAIR, most=5), FIRST_PAIR, graph, about)
    assert path.select(pl.col("^(into|between|out_of).*$")).rows() == [
        ("activates / binds", True, "inhibits", False, "is associated with", True)
    ]


@np.errstate(invalid="ignore")
def test_similarity_is_the_correlation_of_proteins_or_of_partners(random_graph):
    links = Links.of(random_graph)
    treats = links.treats.toarray()
    by_partners = np.corrcoef(treats) * (treats @ treats.T > 1)
    expected = np.fmax(np.corrcoef(links.drug_proteins.toarray()), by_partners) - 9 * np.eye(len(treats))
    found = similar_nodes(links).filter(pl.col("node") < random_graph.n_drugs)
    assert {(node, other): value for node, other, value, *_ in found.rows()} == pytest.approx(
        {tuple(pair): expected[tuple(pair)] for pair in np.argwhere(expected >= LEAST_SIMILARITY)}, abs=1e-5
    )


def test_a_similar_drug_is_evidence_only_for_the_diseases_that_it_treats():
    graph = graph_of("d0 binds p0", "d1 binds p0", "d2 binds p1", "d1 treats x0", "d2 treats x1")
    links = Links.of(graph)
    found = analogues(similar_nodes(links), links, np.array([[0, 0], [0, 1]]), most=5)
    assert found.select("pair", "kind", "other", "protein").rows() == [(0, "drug", 1, 5)]


def test_similar_drugs_are_little_evidence_for_a_disease_that_nearly_every_drug_treats():
    graph = graph_of(
        *(f"d{i:02} binds p{i // 2}" for i in range(30)),
        *(f"d{i:02} treats x0" for i in range(1, 30)),
        "d01 treats x1",
    )
    links = Links.of(graph)
    counts = evidence_counts(links, similar_nodes(links))
    assert counts.select("similar_drugs", "little_evidence").head(2).rows() == [(1, True), (1, False)]
