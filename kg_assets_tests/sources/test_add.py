from pathlib import Path

import pytest

from kg_assets.errors import UserError
from kg_assets.sources.add import add_graph
from kg_assets.sources.fetch import fetch_sources
from kg_assets.sources.load import load_graph
from kg_assets.sources.registry import load_settings, register, update_settings

ROWS = [(f"d{i}", "treats", f"x{j}") for i in range(5) for j in range(4)]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(rows, name="kg.tsv"):
        Path(name).write_text("".join("\t".join(row) + "\n" for row in rows))
        return Path(name)

    return write


def test_an_added_graph_is_saved_with_absolute_paths(folder, write):
    nodes = write([("id", "name"), ("d0", "Potion")], "nodes.tsv")
    added = add_graph(folder, "mine", {"edges": write(ROWS), "nodes": nodes}, seed=100)
    assert added.graph.node_counts().rows() == [("drug", 5, 1), ("disease", 4, 0)]
    assert (len(added.splits.test), added.existed) == (2, False)
    settings = load_settings(folder, "mine")
    assert (settings.source.edges.path, settings.split.seed) == (str(Path("kg.tsv").resolve()), 100)


def test_a_target_can_be_declared_disease_first(folder, write):
    added = add_graph(folder, "mine", {"edges": write(row[::-1] for row in ROWS)}, disease_first=True)
    assert added.graph.nodes.filter(type="drug")["id"].to_list() == [f"d{i}" for i in range(5)]
    assert add_graph(folder, "mine", {"edges": write(ROWS)}, disease_first=False).graph.n_drugs == 5


@pytest.mark.parametrize(
    ("rows", "nodes", "message"),
    [
        ([(r, h, t) for h, r, t in ROWS], None, "'treats' is in the first column.*relation, head, tail"),
        ([(h, t, r) for h, r, t in ROWS], None, "'treats' is in the third column.*head, tail, relation"),
        (ROWS[:3], None, "at least 10"),
        (ROWS, [("d0", "Potion")], "needs a header row with id"),
        (ROWS, [("id", "name"), ("drug:0", "Potion")], "such as 'drug:0'.* look like 'd0'"),
        (ROWS, [("id", "type"), ("d0", "drug"), ("d0", "gene")], "gives 'd0' two types"),
    ],
)
def test_a_graph_that_cannot_run_is_not_saved(folder, write, rows, nodes, message):
    files = {"edges": write(rows)} | ({"nodes": write(nodes, "nodes.tsv")} if nodes else {})
    with pytest.raises(UserError, match=message):
        add_graph(folder, "mine", files)
    assert list(folder.graphs.iterdir()) == []


@pytest.mark.parametrize("roles", [(), ("train", "test"), ("edges", "train", "valid", "test")])
def test_one_file_or_three_are_needed(folder, roles):
    with pytest.raises(UserError, match="either one graph file"):
        add_graph(folder, "mine", dict.fromkeys(roles, Path("kg.tsv")))


def test_adding_again_replaces_the_files_and_keeps_every_other_setting(folder, write):
    path = add_graph(folder, "mine", {"edges": write(ROWS)}, split="random", seed=100).settings_path
    path.write_text(path.read_text() + "\n# Worth the wait.\n[training]\ntrials = 3\n")
    parts = {"train": ROWS[2:], "valid": ROWS[:1], "test": ROWS[1:2]}
    added = add_graph(folder, "mine", {role: write(rows, role) for role, rows in parts.items()})
    settings = load_settings(folder, "mine")
    assert (added.existed, added.splits.by, settings.training.trials) == (True, "given", 3)
    saved = path.read_text()
    assert "# Worth the wait." in saved
    with pytest.raises(UserError, match="are unchanged"):
        add_graph(folder, "mine", {"edges": write(ROWS[:3])})
    assert path.read_text() == saved


def test_a_graph_added_under_a_catalog_name_inherits_nothing(folder, write):
    register(folder, "hetionet")
    assert add_graph(folder, "hetionet", {"edges": write(ROWS)}).was_based_on == "hetionet"
    settings = load_settings(folder, "hetionet")
    assert (list(settings.source.files()), settings.about.licence) == (["edges"], "")


def test_an_extra_test_is_read_as_positions_and_its_unknown_ids_are_counted(folder, write):
    add_graph(folder, "mine", {"edges": write(ROWS)})
    pairs = write(
        [("Disease", "Drug"), ("x3", "d1"), ("x3", "d1"), ("x0", "new"), ("d1", "x3")], "trials.tsv"
    )
    settings = update_settings(folder, "mine", {"source": {"extra_tests": {"trials": str(pairs.resolve())}}})
    graph = load_graph(fetch_sources(settings, folder), settings)
    assert graph.extra_tests.rows() == [("trials", 1, 3)]
    assert graph.dropped == {"pairs of the extra test 'trials' with an unknown id": 2}


def test_a_graph_with_no_target_is_checked_through_its_benchmark_split(folder, write):
    files = {"edges": write([(head, "knows", tail) for head, _, tail in ROWS] + ROWS[:5])}
    with pytest.raises(UserError, match="--no-target"):
        add_graph(folder, "mine", files, target="cures")
    added = add_graph(folder, "mine", files, target="", seed=100)
    assert (added.graph, added.splits.relations) == (None, ["knows", "treats"])
    assert load_settings(folder, "mine").benchmark.split.seed == 100
    assert add_graph(folder, "mine", files).graph is None


def test_an_older_release_splits_by_time_until_the_graph_is_added_without_it(folder, write):
    add_graph(folder, "mine", {"edges": write(ROWS)}, split="random", seed=100)
    added = add_graph(folder, "mine", {"edges": write(ROWS), "older": write(ROWS[1:], "old.tsv")})
    assert (added.splits.by, len(added.splits.test)) == ("time", 1)
    assert add_graph(folder, "mine", {"edges": write(ROWS)}).splits.by == "random"
