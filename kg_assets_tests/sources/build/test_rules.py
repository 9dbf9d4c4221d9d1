import random

import pytest

from kg_assets.sources.build.built import BuiltGraph
from kg_assets.store.codec import decode, encode
from kg_assets_tests.sources.build.synthetic import build, gaf, links, scores, table

BGEE = 'Gene ID,"Gene name",Anatomical entity ID,"Anatomical entity name",Expression,Call quality/'


def test_every_row_is_accounted_for(tmp_path):
    rows = links("1 2 800/2 1 950/1 2 900/1 3 701/2 3 700/1 9 999/9 9 999/1 1 999")
    graph = build(tmp_path, "GENE_GENE", quality="high", string_links=rows)
    mirrored = dict.fromkeys(["11 13", "13 11", "11 14", "14 11"], "701")
    assert scores(graph.edges) == {"11 11": "999", "11 12": "950", "12 11": "950", **mirrored}
    assert graph.report.row(0)[3:] == (8, 2, 1, 3, 1, 0, 7)
    assert graph.unmapped.select("kind", "id", "rows").rows() == [("STRING protein", "9606.ENSP9", 2)]


def test_an_undirected_edge_has_the_first_passing_rows_orientation_and_the_best_score(tmp_path):
    rows = links("1 2 300/2 1 500/1 2 1000")
    graph = build(tmp_path, "GENE_GENE", quality="medium", undirected=True, string_links=rows)
    assert scores(graph.edges) == {"12 11": "1000"}


@pytest.mark.parametrize(("quality", "edges"), [("none", 2), ("low", 0)])
def test_only_quality_none_keeps_a_score_of_zero(tmp_path, quality, edges):
    assert len(build(tmp_path, "GENE_GENE", quality=quality, string_links=links("1 2 0")).edges) == edges


def test_a_go_not_row_is_no_edge_and_the_best_evidence_stays(tmp_path):
    rows = [gaf("P11111", qualifier, "GO:1", "IDA") for qualifier in ("NOT", "NOT|enables")]
    rows += [gaf("P11111", "enables", "GO:9", evidence) for evidence in ("IEA", "IDA", "TAS")]
    assert scores(build(tmp_path, "GENE_GO", goa="".join(rows)).edges) == {"11 GO:2": "IDA"}


def test_a_triple_that_is_affirmed_and_denied_stays_an_edge(tmp_path):
    rows = 'ENSG1,"A",UBERON:1,"wing",absent,gold quality/ENSG1,"A",UBERON:1,"wing",present,silver quality/'
    rows += 'ENSG2,"B",CL:5,"spark",absent,gold quality/ENSG1,"A",CL:5 ∩ UBERON:1,"both",present,gold quality'
    graph = build(tmp_path, "GENE_EXPRESSED_ANATOMY", bgee_calls=table(BGEE + rows))
    assert scores(graph.edges) == {"11 UBERON:1": "silver quality"}
    assert scores(graph.negatives).keys() == {"12 CL:5", "13 CL:5"}
    assert scores(graph.conflicts) == {"11 UBERON:1": "gold quality"}
    names = dict(graph.nodes.select("id", "name").rows())
    assert (names["CL:5"], names["NCBIGENE:11"], names["NCBIGENE:12"]) == ("spark", "A", None)


def test_a_relation_with_no_rows_is_reported_as_empty(tmp_path):
    graph = build(tmp_path, "GENE_GENE", "GENE_GO", string_links=links(""), goa="!gaf-version: 2.2\n")
    assert graph.edges.is_empty()
    assert graph.report.select("relation", "read", "kept").rows() == [("GENE_GENE", 0, 0), ("GENE_GO", 0, 0)]


def test_edges_have_their_source_and_nodes_their_names(tmp_path):
    graph = build(tmp_path, "DIS_DRUG", "GENE_DIS", "GENE_PATHWAY", "DRUG_PHENOTYPE")
    assert graph.edges.rows() == [
        ("DOID:1", "DIS_DRUG", "PUBCHEM.COMPOUND:7", None, "DrugCentral"),
        ("PUBCHEM.COMPOUND:7", "DRUG_PHENOTYPE", "HP:1", None, "SIDER"),
        ("NCBIGENE:11", "GENE_DIS", "DOID:1", "0.9", "DisGeNET"),
        ("NCBIGENE:11", "GENE_PATHWAY", "KEGG:M1", None, "CTD"),
    ]
    assert graph.negatives.rows() == [("DOID:2", "DIS_DRUG", "PUBCHEM.COMPOUND:7", None, "DrugCentral")]
    assert graph.nodes.rows() == [
        ("DOID:1", "curse", "disease"),
        ("DOID:2", "hex", "disease"),
        ("HP:1", "pallor", "phenotype"),
        ("KEGG:M1", "Brewing", "pathway"),
        ("NCBIGENE:11", "RUNE1", "protein"),
        ("PUBCHEM.COMPOUND:7", "potion", "drug"),
    ]


def test_the_stored_bytes_do_not_depend_on_the_order_of_rows(tmp_path):
    rng = random.Random(0)
    rows = [f"{rng.randint(1, 4)} {rng.randint(1, 4)} {rng.randint(1, 999)}" for _ in range(30)]
    first = dict(encode(build(tmp_path, "GENE_GENE", string_links=links("/".join(rows)))))
    graph = build(tmp_path, "GENE_GENE", string_links=links("/".join(reversed(rows))))
    assert dict(encode(graph)) == first
    assert decode(BuiltGraph, first).edges.equals(graph.edges)
