import polars as pl
import pytest

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.graph.benchmark.whole import whole_graph
from kg_assets.graph.typed import RawGraph
from kg_assets.settings.benchmark.graph import RelationSettings
from kg_assets.settings.graph import GraphSettings
from kg_assets.sources.add import add_graph
from kg_assets_tests.graph.benchmark.cases import mirrored, ring, rows


def types(edges, **settings):
    graph = whole_graph(RawGraph({"edges": rows(edges)}), GraphSettings(**settings), RelationSettings())
    return dict(graph.nodes.group_by("type").agg(pl.col("id").str.join(" ")).iter_rows())


def test_nodes_at_the_same_end_of_a_relation_share_a_type():
    edges = "d1 treats x1, d1 binds p1, d2 binds p2, x1 involves p1, x2 involves p2, p1 joins p3, p3 joins p2"
    assert types(edges) == {
        "heads of treats": "d1 d2",
        "tails of treats": "x1 x2",
        "tails of binds": "p1 p2 p3",
    }


def test_the_ends_of_the_target_differ_where_another_relation_joins_everything():
    edges = "d1 treats x1, d1 activates p1, p1 activates p2, p2 activates x1"
    assert types(edges) == {"heads of treats": "d1", "tails of treats": "x1", "untyped": "p1 p2"}
    assert types(edges, target="") == {"untyped": "d1 p1 p2 x1"}


def test_a_given_type_stays():
    assert types("d1 treats x1", prefixes={"d": "drug"}) == {"drug": "d1", "untyped": "x1"}


def added(tmp_path, table):
    table.write_csv(tmp_path / "edges.tsv", separator="\t", include_header=False)
    return add_graph(DataFolder(tmp_path), "g", {"edges": tmp_path / "edges.tsv"}, target="").splits


def test_without_a_target_relations_in_the_last_column_are_still_noticed(tmp_path):
    with pytest.raises(UserError, match="seems to be the relations"):
        added(tmp_path, rows(ring("r") + ring("q")).select("head", "tail", "relation"))


def test_an_exported_openbiolink_graph_knows_its_super_relations(tmp_path):
    genes = {"head": "NCBIGENE:", "tail": "NCBIGENE:"}
    splits = added(
        tmp_path,
        rows(mirrored(ring("GENE_GENE", **genes)) + ring("GENE_ACTIVATION_GENE", steps=[1, 2], **genes)),
    )
    assert "super-relation" in splits.leakage.filter(action="removed")["kind"]
