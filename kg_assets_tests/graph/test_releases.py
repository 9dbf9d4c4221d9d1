import pytest

from kg_assets.errors import UserError
from kg_assets.evaluation.candidates import all_candidates, candidates
from kg_assets.graph import leakage
from kg_assets.graph.normalize import normalize
from kg_assets.graph.releases import VANISHED, changed
from kg_assets.graph.split import STILL_IN_TRAIN, split_graph
from kg_assets.graph.typed import RawGraph
from kg_assets.settings.graph import GraphSettings
from kg_assets.settings.split import SplitSettings
from kg_assets_tests.graph.benchmark.cases import rows
from kg_assets_tests.graph.cases import by_id, contents

TREATS = [f"d{i} treats x{(i + step) % 8}" for i in range(8) for step in range(3)]
OLDER = [*TREATS, "d0 binds p0", "d8 binds p0", "d1 harms x6"]
NEWER = [*OLDER[1:], "d0 treats x5", "d8 treats x0", "d9 treats x0", "d1 binds p0", "d2 harms x7"]
TYPES = {"prefixes": {"d": "drug", "x": "disease", "p": "protein"}}


def released(older=OLDER, newer=NEWER, **settings):
    return normalize(RawGraph({"older": rows(older), "edges": rows(newer)}), GraphSettings(**settings))


def test_the_older_release_trains_and_validates_and_what_the_newer_adds_is_the_test():
    graph = released(**TYPES)
    splits = split_graph(graph, SplitSettings(seed=100))
    assert (splits.by, by_id(splits.test, splits.nodes)) == ("time", {"d0 treats x5", "d8 treats x0"})
    assert by_id(splits.known("valid").edges, splits.nodes) == set(OLDER[:-1])
    assert len(splits.valid) == 2
    for check in (leakage.pairs_in_two_splits, leakage.copies_in_train, leakage.nodes_missing_from_train):
        assert check(splits).is_empty()
    again = split_graph(released(OLDER[::-1], NEWER[::-1], **TYPES), SplitSettings(seed=100))
    assert contents(again) == contents(splits)


def test_vanished_edges_are_reported_and_train():
    graph = released(newer=NEWER[11:], **TYPES)
    splits = split_graph(graph, SplitSettings(seed=100, valid=0.25))
    assert (
        by_id(changed(graph, VANISHED), graph.nodes) == set(TREATS[:12]) <= by_id(splits.train, graph.nodes)
    )
    assert splits.dropped[STILL_IN_TRAIN] == 12


def test_a_new_annotation_is_hidden_from_the_test_and_is_never_predicted():
    splits = split_graph(released(**TYPES), SplitSettings(seed=100))
    assert by_id(splits.known("valid").annotations, splits.nodes) == {"d1 harms x6"}
    assert candidates(splits, "test", "all").count == 9 * 8 - 24 - 1
    everything = splits.known("test")
    assert all_candidates(everything, everything.pairs[:0]).count == 9 * 8 - 24 - 2 - 2


@pytest.mark.parametrize(
    "settings", [{}, {"ends": {"treats": ("drug", "disease")}}, TYPES | {"prune": ["untreated"]}]
)
def test_no_node_becomes_a_drug_through_the_newer_release(settings):
    assert released(**settings).n_drugs == 8


def test_releases_that_cannot_be_sliced_are_refused():
    with pytest.raises(UserError, match="adds no 'treats' edge"):
        released(OLDER, OLDER[1:])
    with pytest.raises(UserError, match="older release has no 'treats' edge"):
        released(["d0 binds p0"])
    with pytest.raises(UserError, match="older release is split by time"):
        split_graph(released(), SplitSettings(by="random"))
    with pytest.raises(UserError, match="has no older release"):
        split_graph(normalize(RawGraph({"edges": rows(OLDER)}), GraphSettings()), SplitSettings(by="time"))


def test_a_true_negative_of_the_target_is_an_annotation():
    negatives = rows("x5 CURED_BY d0, d0 binds x6, x5 cured_by nobody, d1 cured_by d2")
    edges = rows([f"{tail} cured_by {head}" for head, _, tail in map(str.split, TREATS)])
    settings = GraphSettings(rename={"cured_by": "treats"}, reverse=["cured_by"])
    graph = normalize(RawGraph({"edges": edges}, negatives={"negatives": negatives}), settings)
    assert by_id(graph.annotations, graph.nodes) == {"d0 not treats x5"}
    assert by_id(graph.edges, graph.nodes) == set(TREATS)
