import json
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest
import rdflib

from kg_assets.sources.build.exports import ENTITY, RELATION, write_bel, write_ntriples, write_table
from kg_assets_tests.sources.build.synthetic import FILES, build, table

ODD_ID, ODD_NAME = 'KEGG:a<b>"c"\\{é}%', 'a "quoted" \\ name {}'
EDGE_TYPES = ("GENE_GENE", "GENE_PATHWAY", "DIS_DRUG", "GENE_DIS", "GENE_GO", "IS_A", "GENE_BINDINH_GENE")

PYBEL = Path(__file__).parents[3] / ".venv/bel/bin/python"
READ_BEL = """
import json, sys, pybel
graph = pybel.from_bel_script(sys.argv[1], manager=pybel.Manager("sqlite://"))
assert not graph.warnings, graph.warnings
curie = lambda node: f"{node.namespace}:{node.identifier or node.name}"
print(json.dumps([(curie(head), curie(tail), said) for head, tail, said in graph.edges(data=True)]))
"""


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    actions = "item_id_a,item_id_b,mode,action,is_directional,a_is_acting,score/"
    actions += "9606.ENSP1,9606.ENSP2,binding,inhibition,t,t,900"
    ctd = FILES["ctd"] + f"RUNE1\t11\t{ODD_NAME}\t{ODD_ID}\n"
    return build(tmp_path_factory.mktemp("sources"), *EDGE_TYPES, ctd=ctd, string_actions=table(actions))


def triples(edges):
    return set(edges.select("head", "relation", "tail").rows())


@pytest.mark.slow
def test_pykeen_reads_the_edges(graph, tmp_path):
    from pykeen.triples import TriplesFactory

    write_table(graph.edges, tmp_path / "edges.tsv", header=False)
    read = TriplesFactory.from_path(
        tmp_path / "edges.tsv", load_triples_kwargs={"column_remapping": [0, 1, 2]}
    )
    assert set(map(tuple, read.triples.tolist())) == triples(graph.edges)


def test_rdflib_reads_the_edges_negatives_and_names(graph, tmp_path):
    write_ntriples(graph, tmp_path / "graph.nt")
    read = rdflib.Graph().parse(tmp_path / "graph.nt", format="nt")
    found = {
        (
            unquote(head.removeprefix(ENTITY)),
            relation.removeprefix(RELATION),
            unquote(tail.removeprefix(ENTITY)),
        )
        for head, relation, tail in read
        if relation.startswith(RELATION)
    }
    assert found == triples(graph.edges) | {("DOID:2", "NOT_DIS_DRUG", "PUBCHEM.COMPOUND:7")}
    labels = {unquote(node): str(name) for node, name in read.subject_objects(rdflib.RDFS.label)}
    assert labels[ENTITY + ODD_ID] == ODD_NAME


@pytest.mark.slow
@pytest.mark.skipif(not PYBEL.exists(), reason="make test-slow installs PyBEL")
def test_pybel_reads_every_edge_with_its_score_and_source(graph, tmp_path, monkeypatch):
    monkeypatch.setenv("PYSTOW_HOME", str(tmp_path))
    write_bel(graph, tmp_path / "graph.bel")
    read = json.loads(subprocess.check_output([PYBEL, "-c", READ_BEL, tmp_path / "graph.bel"]))
    found, verbs = set(), {}
    for head, tail, said in read:
        notes = {key: values[0]["identifier"] for key, values in said["annotations"].items()}
        source = said["citation"]["identifier"]
        found.add((unquote(head), notes["EdgeType"], unquote(tail), notes.get("Score"), source))
        verbs[notes["EdgeType"]] = said["relation"]
    # PyBEL holds an association in both directions.
    mirrored = {(t, r, h, *rest) for h, r, t, *rest in graph.edges.rows() if verbs[r] == "association"}
    assert found == set(graph.edges.rows()) | mirrored
    assert (verbs["GENE_BINDINH_GENE"], verbs["IS_A"]) == ("directlyDecreases", "isA")
