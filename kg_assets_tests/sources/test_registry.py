import subprocess
import sys

import pytest

from kg_assets.errors import UserError
from kg_assets.sources.registry import derive, graph_names, load_settings, register, update_settings


def test_a_catalog_graph_is_listed_once_registered_and_a_broken_file_hides_nothing(folder):
    assert graph_names(folder) == ["demo", "openbiolink", "biokg"]
    before = load_settings(folder, "hetionet")
    register(folder, "hetionet")
    (folder.graphs / "broken.toml").write_text("= =")
    (folder.graphs / "a|b.toml").write_text("")
    assert graph_names(folder) == ["demo", "openbiolink", "biokg", "broken", "hetionet"]
    assert load_settings(folder, "hetionet") == before


@pytest.mark.parametrize("name", ["../x", "a|b", "a,b", "a[0]", "a...b", "", ".x", "a b", "x\n", "x" * 81])
def test_a_name_that_is_no_file_name_or_partition_key_is_refused(folder, name):
    with pytest.raises(UserError, match="cannot be a graph's name"):
        load_settings(folder, name)


def test_a_near_miss_of_a_name_gets_a_suggestion(folder):
    with pytest.raises(UserError, match="Did you mean 'hetionet'"):
        load_settings(folder, "Hetionett")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('based_on = "demo"\n[split]\nsed = 1', "split: unknown key 'sed'. Did you mean 'seed'"),
        ('based_on = "demo"\nseed = 1', r"'seed' belongs under \[split\]"),
        ('based-on = "demo"', "Did you mean 'based_on'"),
        ('[split]\nbased_on = "demo"', "first line"),
        ('based_on = "demo"\n[split]\nby = "gene"', "split.by: this should be 'random', .* not 'gene'"),
        ('based_on = "demo"\n[split]\ntest = 0.9', "add up to less than 1"),
        ('based_on = "demo"\n[graph]\nreverse = "treats"', "graph.reverse: this should be a list"),
        ('based_on = "dmo"', "Did you mean 'demo'"),
        ('based_on = "mine"', "goes in a circle"),
        ('[source]\ntrain = "a"', "all three"),
        ('[source]\nedges = "ftp://example.org/a"', "must start with http"),
        ('[source]\nedges = { path = "a", save_as = "../a" }', "inside the download folder"),
        ("", "names no graph file"),
        ("[source", "not valid TOML"),
    ],
)
def test_a_faulty_settings_file_is_refused_with_its_path_and_fault(folder, text, message):
    (folder.graphs / "mine.toml").write_text(text)
    with pytest.raises(UserError, match=message) as refusal:
        load_settings(folder, "mine")
    assert "mine.toml" in str(refusal.value)


def test_an_update_keeps_comments_and_an_invalid_one_changes_nothing(folder):
    path = folder.graphs / "mine.toml"
    path.write_text('based_on = "demo"\n\n[split]\n# Chosen by dice.\nseed = 4\n')
    settings = update_settings(folder, "mine", {"split": {"seed": 5}, "training": {"models": ("mure",)}})
    assert (settings.split.seed, settings.training.models) == (5, ("mure",))
    assert settings == load_settings(folder, "mine")
    saved = path.read_text()
    assert "# Chosen by dice.\nseed = 5" in saved
    with pytest.raises(UserError):
        update_settings(folder, "mine", {"split": {"seed": -1}})
    assert [file.read_text() for file in folder.graphs.iterdir()] == [saved]


def test_a_derived_graph_follows_its_base_and_replaces_no_other_graph(folder):
    derive(folder, "demo-7", based_on="demo", changes={"split": {"seed": 7}})
    update_settings(folder, "demo", {"split": {"seed": 1, "by": "drug"}})
    split = load_settings(folder, "demo-7").split
    assert (split.seed, split.by) == (7, "drug")
    with pytest.raises(UserError, match="already called 'demo-7'"):
        derive(folder, "demo-7", based_on="biokg", changes={})


def test_a_key_displaces_the_inherited_keys_that_contradict_it(folder):
    (folder.graphs / "mine.toml").write_text('based_on = "openbiolink"\n[source]\nedges = "all.tsv"')
    assert list(load_settings(folder, "mine").source.files())[:2] == ["edges", "names.drugs"]


def test_a_bare_path_keeps_how_the_inherited_file_is_read(folder):
    (folder.graphs / "mine.toml").write_text('based_on = "primekg"\n[source]\nedges = "kg.csv"')
    edges = load_settings(folder, "mine").source.edges
    assert (edges.path, edges.columns.head) == ("kg.csv", ("x_source", "x_id"))


def test_wording_and_links_take_the_narrowest_match(folder):
    about = load_settings(folder, "openbiolink").about
    assert about.wording("protein", "activates", "disease") == "is associated with"
    assert about.wording("drug", "activates", "protein") == "activates"
    assert about.link("NCBIGENE:1/<x>") == "https://www.ncbi.nlm.nih.gov/gene/1%2F%3Cx%3E"
    assert about.link("other:1") is None


def test_settings_and_paths_are_known_without_the_heavy_libraries():
    code = "import sys, kg_assets.sources.registry, kg_assets.sources.files; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"polars", "pooch", "numpy"} & set(loaded.split())


def test_an_outside_list_cannot_take_the_name_of_a_split(folder):
    with pytest.raises(UserError, match="'test' is the name of a split"):
        update_settings(folder, "demo", {"source": {"extra_tests": {"test": "pairs.tsv"}}})
