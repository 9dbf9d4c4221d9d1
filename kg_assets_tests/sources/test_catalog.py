"""Each entry, downloaded from a loopback server that stands in for its publisher."""

import gzip
from urllib.parse import urlsplit

import polars as pl
import pytest

from kg_assets.evaluation.candidates import candidates
from kg_assets.graph.split import split_graph
from kg_assets.sources.fetch import fetch_sources
from kg_assets.sources.load import load_graph
from kg_assets.sources.registry import catalog_names, load_settings, update_settings
from kg_assets_tests.graph.cases import by_id
from kg_assets_tests.sources.test_tables import zipped


def tsv(text):
    return "".join("\t".join(row.split()) + "\n" for row in text.split(",")).encode()


OPENBIOLINK_NAMES = {
    "identifiers.tsv": tsv(
        'DRUG_ID DRUG_NAME ID_TYPE IDENTIFIER, 9 "Potion" "PUBCHEM_CID" "1", 8 "Other" "NUI" "1"'
    ),
    "doid.obo": (
        b"format-version: 1.2\n\n[Term]\nid: DOID:2\nname: obsolete hex\nis_obsolete: true\n\n"
        b"[Term]\nid: DOID:1\nname: Curse: type 1 ! a comment\nalt_id: DOID:2\n"
    ),
    "Homo_sapiens.gene_info.gz": gzip.compress(
        tsv("#tax_id GeneID Symbol LocusTag, 9606 1 RUNE1 -, 9606 2 RUNE2 -")
    ),
}
BIOKG_NAMES = {
    "biokg.metadata.drug.tsv": tsv("DB1 SYNONYM Brew, DB1 NAME Amber_Potion"),
    "biokg.metadata.disease.tsv": tsv("C1 NAME Rare_Curse, D1 NAME Curse, D1 TYPE DISEASE"),
    "biokg.metadata.protein.tsv": tsv("P1 NAME RUNE1"),
}


@pytest.fixture
def download(publisher, folder):
    def download(name, served, *, real=()):
        """Serve files by their publisher's names. Only the roles in `real` keep the entry's checksum."""
        for role, file in load_settings(folder, name).source.files().items():
            path = urlsplit(file.url).path
            if (file_name := path.rpartition("/")[2]) in served:
                publisher.files[path] = served[file_name]
            changes = {"url": publisher.url + path, **({} if role in real else {"sha256": ""})}
            for key in reversed(["source", *role.split(".")]):
                changes = {key: changes}
            settings = update_settings(folder, name, changes)
        return load_graph(fetch_sources(settings, folder), settings)

    return download


def names_of(graph):
    return graph.nodes["name"].to_list()


@pytest.mark.parametrize("name", catalog_names())
def test_every_entry_states_its_licence_and_what_its_target_means(folder, name):
    settings = load_settings(folder, name)
    assert all([settings.about.description, settings.about.licence])
    assert bool(settings.about.target_meaning) == bool(settings.graph.target)


def test_openbiolink_is_the_papers_graph_and_split(download, folder, reference_data):
    real = reference_data / "openbiolink"
    served = {name: (real / name).read_bytes() for name in ("train.tsv", "val.tsv", "test.tsv")}
    served["identifiers.tsv"] = gzip.decompress((real / "identifiers.tsv.gz").read_bytes())
    graph = download("openbiolink", served, real=("train", "valid", "test"))
    assert graph.node_counts().rows() == [("drug", 610, 610), ("disease", 264, 0), ("protein", 5136, 0)]
    assert len(graph.edges) == 51_980
    splits = split_graph(graph, load_settings(folder, "openbiolink").split)
    assert sum(splits.dropped.values()) == 9
    assert [candidates(splits, "test", kind).count for kind in ("paper", "all")] == [28_409, 156_422]


def test_openbiolink_takes_names_from_three_publishers(download):
    served = {
        "train.tsv": tsv(
            "PUBCHEM.COMPOUND:1 activates NCBIGENE:1,NCBIGENE:1 activates DOID:1, NCBIGENE:1 activates DOID:2"
        ),
        "val.tsv": tsv("PUBCHEM.COMPOUND:1 treats DOID:1"),
        "test.tsv": tsv("PUBCHEM.COMPOUND:1 treats DOID:2"),
    }
    graph = download("openbiolink", served | OPENBIOLINK_NAMES)
    assert names_of(graph) == ["Potion", "Curse: type 1", "Curse: type 1", "RUNE1"]


def test_biokg_types_the_diseases_that_are_written_as_proteins(download):
    served = {
        "train.tsv": tsv(
            "drugbank:DB1 associates uniprot:P1,"
            "uniprot:P1 associates mesh:D1,"
            "uniprot:P1 associates uniprot:C1"
        ),
        "val.tsv": tsv("drugbank:DB1 treats mesh:D1"),
        "test.tsv": tsv("drugbank:DB1 treats uniprot:C1"),
        "biokg.zip": zipped(BIOKG_NAMES),
    }
    graph = download("biokg", served)
    assert graph.nodes["type"].to_list() == ["drug", "disease", "disease", "protein"]
    assert names_of(graph) == ["Amber Potion", "Curse", "Rare Curse", "RUNE1"]


def test_biokg_accepts_the_papers_held_out_files(download, reference_data):
    served = {name: (reference_data / "biokg" / name).read_bytes() for name in ("val.tsv", "test.tsv")}
    held_out = [line.split("\t") for content in served.values() for line in content.decode().splitlines()]
    nodes = {node for drug, _, disease in held_out for node in (drug, disease)}
    served["train.tsv"] = tsv(",".join(f"{node} associates uniprot:P1" for node in nodes))
    graph = download("biokg", served, real=("valid", "test"))
    assert len(graph.given) == 10_412
    assert graph.nodes.filter(type="protein")["id"].to_list() == ["uniprot:P1"]


def test_biokg_v1_follows_the_papers_recipe(download, publisher):
    links = tsv(
        "DB1 DPI P1, DB3 DPI P1, P1 PPI P2, P2 PROTEIN_DISEASE_ASSOCIATION C1,"
        "P2 PROTEIN_DISEASE_ASSOCIATION D1,"
        "DB1 DRUG_DISEASE_ASSOCIATION C1, DB2 DRUG_DISEASE_ASSOCIATION D1, DB1 DDI DB2, DB1 DRUG_TARGET P2"
    )
    graph = download("biokg-v1", {"biokg.zip": zipped({"biokg.links.tsv": links, **BIOKG_NAMES})})
    assert by_id(graph.edges, graph.nodes) == {
        "DB1 treats C1",
        "DB1 associates P1",
        "P1 associates P2",
        "P2 associates C1",
    }
    assert list(graph.dropped.values()) == [2, 1, 2]
    assert names_of(graph) == ["Amber Potion", "Rare Curse", "RUNE1", "P2"]
    assert len(publisher.requests) == 1


def test_biokg_v1_reads_the_publishers_rows(download, folder, reference_data):
    links = b"".join(path.read_bytes() for path in sorted((reference_data / "biokg").glob("links.*.tsv")))
    update_settings(folder, "biokg-v1", {"graph": {"prune": []}})
    graph = download("biokg-v1", {"biokg.zip": zipped({"biokg.links.tsv": links, **BIOKG_NAMES})})
    pairs = {row for row in links.splitlines() if b"DRUG_DISEASE_ASSOCIATION" in row}
    assert graph.edge_counts()["edges"].to_list() == [len(pairs), 18, 4]


def test_openbiolink_2020_turns_its_target_and_keeps_causal_edges(download):
    rows = [
        "DOID:1\tDIS_DRUG\tPUBCHEM.COMPOUND:1\t\tDrugCentral",
        "PUBCHEM.COMPOUND:1\tDRUG_BINDINH_GENE\tNCBIGENE:1\t900\tSTITCH",
        "PUBCHEM.COMPOUND:2\tDRUG_ACTIVATION_GENE\tNCBIGENE:1\t900\tSTITCH",
        "NCBIGENE:1\tGENE_ACTIVATION_GENE\tNCBIGENE:2\t800\tSTRING",
        "NCBIGENE:1\tGENE_GENE\tNCBIGENE:2\t800\tSTRING",
        "NCBIGENE:2\tGENE_DIS\tDOID:1\t0.7\tDisGeNet",
        "NCBIGENE:2\tGENE_GO\tGO:1\tIDA\tGO",
    ]
    archive = zipped({"HQ_DIR/graph_files/edges.csv": "\n".join(rows), "HQ_DIR/graph_files/nodes.csv": ""})
    graph = download("openbiolink-2020", {"HQ_DIR.zip": archive, **OPENBIOLINK_NAMES})
    assert by_id(graph.edges, graph.nodes) == {
        "PUBCHEM.COMPOUND:1 treats DOID:1",
        "PUBCHEM.COMPOUND:1 inhibits NCBIGENE:1",
        "NCBIGENE:1 activates NCBIGENE:2",
        "NCBIGENE:2 activates DOID:1",
    }
    assert names_of(graph) == ["Potion", "Curse: type 1", "RUNE1", "RUNE2"]


def hetionet_counts(graph):
    return dict(graph.edge_counts().select("relation", "edges").rows())


def test_hetionet_has_its_official_counts_and_an_outside_test(download, folder, reference_data):
    real = reference_data / "hetionet"
    served = {
        "hetionet-v1.0-edges.sif.gz": (real / "hetionet-v1.0-edges.subset.sif.gz").read_bytes(),
        "hetionet-v1.0-nodes.tsv": (real / "hetionet-v1.0-nodes.tsv").read_bytes(),
    }
    graph = download("hetionet", served)
    assert hetionet_counts(graph) == {"CtD": 755, "CpD": 390, "CbG": 11_571, "DaG": 12_623, "GiG": 147_164}
    assert (graph.nodes["name"] != graph.nodes["id"]).all()

    trials = {"source": {"extra_tests": {"trials": str(real / "trials-novel.tsv")}}}
    settings = update_settings(folder, "hetionet", trials)
    tested = load_graph(fetch_sources(settings, folder), settings)
    assert len(tested.extra_tests) + sum(tested.dropped.values()) == 5_602
    assert tested.edges.equals(graph.edges)


def test_hetionet_keeps_five_of_its_edge_types_unless_told_to_keep_more(download, folder, reference_data):
    served = {"hetionet-v1.0-edges.sif.gz": (reference_data / "hetionet" / "edges-5k.sif.gz").read_bytes()}
    assert set(hetionet_counts(download("hetionet", served))) == {"CtD", "CpD", "CbG", "DaG", "GiG"}
    everything = {"relations": [], "keep_types": "all", "keep_edges": ["drug-drug", "disease-disease"]}
    settings = update_settings(folder, "hetionet", {"graph": everything})
    graph = load_graph(fetch_sources(settings, folder), settings)
    assert (len(hetionet_counts(graph)), graph.nodes["type"].n_unique()) == (24, 11)


def test_hetionet_is_typed_without_its_nodes_file(download):
    edges = tsv(
        "source metaedge target, Compound::1 CtD Disease::1, Disease::2 DaG Gene::1, Gene::1 GcG Gene::2"
    )
    graph = download("hetionet", {"hetionet-v1.0-edges.sif.gz": gzip.compress(edges)})
    assert graph.nodes["type"].to_list() == ["Compound", "Disease", "Disease", "Gene"]


def test_primekg_counts_its_two_directions_once_and_keys_nodes_by_source_and_id(download):
    drug, gene = (0, "DB1", "drug", "2,4-Potion", "DrugBank"), (1, "7", "gene/protein", "Rune", "NCBI")
    disease, namesake = (2, "7", "disease", "Curse", "MONDO"), (3, "7_8", "disease", "Curse", "MONDO_grouped")
    links = [
        ("indication", drug, disease),
        ("contraindication", drug, namesake),
        ("drug_protein", drug, gene),
        ("disease_protein", gene, namesake),
        ("anatomy_protein_present", gene, (4, "7", "anatomy", "Wing", "UBERON")),
    ]
    fields = [f"{end}_{field}" for end in "xy" for field in ("index", "id", "type", "name", "source")]
    rows = [(relation, "shown", *x, *y) for relation, a, b in links for x, y in ((b, a), (a, b))]
    table = pl.DataFrame(rows, schema=["relation", "display_relation", *fields], orient="row")
    graph = download("primekg", {"6180620": table.write_csv().encode()})
    assert by_id(graph.edges, graph.nodes) == {
        "DrugBank:DB1 indication MONDO:7",
        "DrugBank:DB1 drug_protein NCBI:7",
        "NCBI:7 disease_protein MONDO_grouped:7_8",
    }
    assert by_id(graph.annotations, graph.nodes) == {"DrugBank:DB1 contraindication MONDO_grouped:7_8"}
    assert names_of(graph) == ["2,4-Potion", "Curse", "Curse", "Rune"]
