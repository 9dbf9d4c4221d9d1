import pytest
from pydantic import ValidationError

from kg_assets.databases.files import DATABASES
from kg_assets.databases.links import EDGE_TYPES, SOURCES
from kg_assets.errors import UserError
from kg_assets.settings.build import BuildSettings
from kg_assets.sources.build.graph import build_graph
from kg_assets.sources.fetch import fetch_sources
from kg_assets.sources.load import load_graph
from kg_assets.sources.registry import load_settings, update_settings
from kg_assets_tests.sources.build.synthetic import FILES, only, table, write


def built(folder, /, *edge_types, **keys):
    left_out = sorted(set(EDGE_TYPES) - set(edge_types))
    return update_settings(
        folder, "openbiolink-built", {"source": {"build": {"leave_out_edge_types": left_out, **keys}}}
    )


def test_a_file_is_needed_only_if_a_chosen_edge_type_uses_it():
    assert BuildSettings().files().keys() == DATABASES.keys()
    assert list(only("GENE_GENE").files()) == ["string_links", "string_map"]
    assert list(only("DIS_DRUG").files()) == ["disgenet_map", "drugcentral", "do"]
    without = BuildSettings(leave_out_sources=["bgee", "disgenet"]).files()
    assert DATABASES.keys() - without.keys() == {"bgee_calls", "bgee_differential", "disgenet"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"leave_out_sources": ["STRNG"]}, "Did you mean 'STRING'"),
        ({"leave_out_edge_types": ["gene_diss"]}, "Did you mean 'GENE_DIS'"),
        ({"file": {"sidr": "a.tsv"}}, "Did you mean 'sider'"),
        ({"file": {"sider": {"header": True}}}, "Remove its 'header'"),
        ({"leave_out_sources": SOURCES}, "Keep at least one"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy(given, message):
    with pytest.raises(ValidationError, match=message):
        BuildSettings(**given)


def test_a_file_can_be_tracked_without_repeating_its_url():
    file = BuildSettings(file={"go": {"track": True}}).files()["go"]
    assert (file.url, file.track) == (DATABASES["go"].url, True)


def test_the_catalog_entry_has_the_snapshots_settings_and_none_of_its_files(folder):
    entry, snapshot = (load_settings(folder, name) for name in ("openbiolink-built", "openbiolink-2020"))
    assert (entry.graph, entry.benchmark.relations) == (snapshot.graph, snapshot.benchmark.relations)
    assert list(entry.source.files()) == [f"build.{name}" for name in DATABASES]


def test_all_missing_files_are_named_at_once_and_the_others_are_downloaded(folder, publisher):
    publisher.files["/do.obo"] = FILES["do"].encode()
    urls = {"do": f"{publisher.url}/do.obo", "drugcentral": f"{publisher.url}/gone.gz"}
    with pytest.raises(UserError) as refusal:
        fetch_sources(built(folder, "DIS_DRUG", "GENE_DIS", folder="empty", file=urls), folder)
    message = str(refusal.value)
    assert "3 database files are missing" in message
    for part in ("404", DATABASES["disgenet"].url, "file.disgenet_map = ", '["DisGeNET", "DrugCentral"]'):
        assert part in message
    assert [path.read_text() for path in folder.downloads.rglob("do.obo")] == [FILES["do"]]


def test_a_contraindication_becomes_an_annotation_of_the_drug_disease_graph(folder):
    genes = table("geneId,diseaseId,score/11,C0000001,0.9/11,C0000002,0.9")
    write(folder.graphs / "databases", disgenet=genes)
    built(folder, "DIS_DRUG", "GENE_DIS", folder="databases")
    settings = update_settings(folder, "openbiolink-built", {"graph": {"prune": []}})
    files = fetch_sources(settings, folder)
    paths = {role.removeprefix("build."): path for role, path in files.paths.items()}
    graph = load_graph(files, settings, build_graph(paths, settings.source.build))
    names = graph.nodes["name"]
    treats = graph.edges.filter(relation=graph.target)
    assert [(names[head], names[tail]) for head, _, tail in treats.rows()] == [("potion", "curse")]
    assert [(names[head], names[tail]) for head, _, tail in graph.annotations.rows()] == [("potion", "hex")]
