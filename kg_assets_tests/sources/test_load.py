"""Whole graphs, from a source's files to their benchmark split."""

import pytest

from kg_assets.errors import UserError
from kg_assets.graph.benchmark.split import split_whole_graph
from kg_assets.settings.kg import KgSettings
from kg_assets.sources.build.graph import build_graph
from kg_assets.sources.fetch import fetch_sources
from kg_assets.sources.load import load_graph, load_whole_graph
from kg_assets.sources.registry import load_settings, update_settings
from kg_assets.store.graph_store import GraphStore
from kg_assets_tests.graph.benchmark.cases import named, ring
from kg_assets_tests.sources.test_catalog import tsv
from kg_assets_tests.sources.test_tables import zipped


def benchmark_splits(settings, folder):
    graph = load_whole_graph(fetch_sources(settings.model_copy(update=nameless(settings)), folder), settings)
    return split_whole_graph(graph, settings.benchmark.split, settings.benchmark.relations)


def nameless(settings):
    return {"source": settings.source.model_copy(update={"names": {}})}


def edges_in(path):
    return {" ".join(line.split("\t")[:3]) for line in path.read_text().splitlines()}


@pytest.mark.parametrize(
    ("name", "sizes"), [("umls", (135, 46, 5216, 652, 661)), ("kinships", (104, 25, 8544, 1068, 1074))]
)
def test_pykeens_graphs_are_read_from_its_package_and_have_no_target(folder, name, sizes):
    settings = load_settings(folder, name)
    splits = benchmark_splits(settings, folder)
    assert tuple(map(len, (splits.nodes, splits.relations, splits.train, splits.valid, splits.test))) == sizes
    with pytest.raises(UserError, match="kg-assets benchmark"):
        GraphStore(folder, name, settings).check_applies()


@pytest.mark.parametrize("release", ["HQ_DIR", "ALL_UNDIR"])
def test_openbiolink_2020_is_benchmarked_on_the_split_in_its_archive(folder, publisher, release):
    members = {
        "train": "NCBIGENE:1 GENE_GENE NCBIGENE:2 900 1 STRING, DOID:1 DIS_DRUG PUBCHEM.COMPOUND:1 - 1 DC",
        "val": "NCBIGENE:2 GENE_GENE NCBIGENE:1 900 1 STRING",
        "test": "NCBIGENE:1 GENE_GENE NCBIGENE:1 900 1 STRING",
        "negative_val": "NCBIGENE:2 GENE_GENE NCBIGENE:2 - 0 GENERATED",
        "negative_test": "DOID:1 GENE_GENE NCBIGENE:2 - 0 GENERATED",
    }
    publisher.files[f"/{release}.zip"] = zipped(
        {f"{release}/train_test_data/{part}_sample.csv": tsv(text) for part, text in members.items()}
    )
    edges = {"url": f"{publisher.url}/{release}.zip", "member": f"{release}/graph_files/edges.csv"}
    settings = update_settings(folder, "openbiolink-2020", {"source": {"edges": edges}})
    splits = benchmark_splits(settings, folder)
    assert (splits.by, len(publisher.requests), len(settings.benchmark.models)) == ("given", 1, 6)
    assert "DOID:1 DIS_DRUG PUBCHEM.COMPOUND:1" in named(splits, "train")
    assert splits.nodes["type"].to_list() == ["disease", "drug", "protein", "protein"]
    assert splits.leakage.rows() == [("valid", "GENE_GENE", "reverse", 1, "left")]
    assert splits.negatives["sampled"].to_list() == [False, False]


@pytest.mark.parametrize(
    ("name", "relation"), [("hetionet", "GiG"), ("biokg-v1", "PPI"), ("openbiolink-2020", "GENE_GENE")]
)
def test_an_entrys_declarations_outlast_missing_relations_but_a_misspelling_does_not(folder, name, relation):
    (folder.graphs / "part.tsv").write_bytes(tsv(",".join(ring(relation))))
    settings = update_settings(folder, name, {"source": {"edges": {"path": "part.tsv"}}})
    assert len(benchmark_splits(settings, folder).also_true) == 120
    settings = update_settings(folder, name, {"benchmark": {"relations": {"symmetric": [relation + "x"]}}})
    with pytest.raises(UserError, match=f"Did you mean '{relation}'"):
        benchmark_splits(settings, folder)


@pytest.mark.parametrize("newer", ["new", "new-vanishing"])
def test_a_time_slice_is_openbiolinks(folder, reference_data, newer):
    given = reference_data / "openbiolink-sources" / "time-slice"
    source = {"edges": f"{newer}.edges", "older": "old.edges", "negatives": "new.negatives"}
    changes = {
        "source": {role: {"path": str(given / f"{name}.tsv")} for role, name in source.items()},
        "benchmark": {"split": {"valid": 0, "seed": 100}},
    }
    splits = benchmark_splits(update_settings(folder, "openbiolink-2020", changes), folder)
    assert named(splits, "train") == edges_in(given / "expected.train.tsv")
    unranked = {" ".join(row) for row in splits.unranked.rows()}
    assert named(splits, "test") | unranked == edges_in(given / "expected.test.tsv")
    assert len(unranked) == 3
    vanished = edges_in(given / "expected.vanished.tsv") if newer == "new-vanishing" else set()
    assert {" ".join(row) for row in splits.vanished.rows()} == vanished
    assert not named(splits, "negatives") & edges_in(given / "new.edges.tsv")


def test_a_built_graph_brings_its_true_negatives_and_openbiolinks_relations(folder, reference_data):
    given = reference_data / "openbiolink-sources"
    build = {"folder": str(given / "sources"), "quality": "none", "leave_out_edge_types": ["GENE_PTMOD_GENE"]}
    graph_settings = {"rename": {"DIS_DRUG": "treats"}, "reverse": ["DIS_DRUG"], "keep_types": "all"}
    settings = KgSettings.model_validate({"source": {"build": build}, "graph": graph_settings})
    files = fetch_sources(settings, folder)
    paths = {role.removeprefix("build."): path for role, path in files.paths.items()}
    built = build_graph(paths, settings.source.build)
    whole = load_whole_graph(files, settings, built)
    assert len(whole.edges) == len(built.edges.select("head", "relation", "tail").unique())
    assert len(whole.negatives) > 0
    splits = split_whole_graph(
        whole,
        settings.benchmark.split.model_copy(update={"seed": 100, "test": 0.1}),
        settings.benchmark.relations,
    )
    assert ("GENE_BINDING_GENE", "GENE_GENE") in {(link.source, link.implied) for link in splits.links}
    assert load_graph(files, settings, built).annotations["relation"].unique().to_list() == ["not treats"]
