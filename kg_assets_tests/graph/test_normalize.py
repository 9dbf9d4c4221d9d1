import pytest

from kg_assets.errors import UserError
from kg_assets.graph.numbering import IN_EARLIER_SPLIT, NOT_IN_TRAIN
from kg_assets_tests.graph.cases import by_id, graph_of

TYPES = {"drug": "d1 d2 d3", "disease": "x1 x2 x3", "protein": "p1 p2", "pathway": "w1"}


def edges_of(graph):
    return by_id(graph.edges, graph.nodes)


def test_without_types_the_targets_ends_are_the_drugs_and_diseases_and_the_rest_is_kept():
    graph = graph_of("z treats a, z binds DOID:1, DOID:1 in b")
    assert graph.nodes.rows() == [
        ("z", "z", "drug"),
        ("a", "a", "disease"),
        ("DOID:1", "DOID:1", "untyped"),
        ("b", "b", "untyped"),
    ]
    assert (graph.n_drugs, graph.n_diseases, len(graph.edges)) == (1, 1, 3)


def test_the_drug_and_disease_types_are_those_that_the_target_joins():
    graph = graph_of("a treats b, c binds e", types={"Zed": "a c", "Ill": "b"})
    assert graph.nodes.select("id", "type").rows() == [
        ("a", "Zed"),
        ("c", "Zed"),
        ("b", "Ill"),
        ("e", "untyped"),
    ]


def test_a_nodes_file_comes_before_declared_ends_and_those_before_the_longest_prefix():
    graph = graph_of(
        "d treats x, d binds u:1, d binds u:2, u:1 near u:3, u:1 near u:x4",
        types={"listed": "u:2"},
        ends={"BINDS": ["drug", "declared"]},
        prefixes={"u:": "short", "u:x": "long"},
    )
    assert dict(graph.nodes.select("id", "type").rows()[2:]) == {
        "u:1": "declared",
        "u:2": "listed",
        "u:3": "short",
        "u:x4": "long",
    }


def test_by_default_only_the_papers_node_types_and_edge_kinds_stay():
    edges = "d1 treats x1, d1 binds p1, p1 near p2, p2 causes x1, p1 in w1, d1 like d2, x1 like x2"
    graph = graph_of(edges, types=TYPES)
    assert edges_of(graph) == {"d1 treats x1", "d1 binds p1", "p1 near p2", "p2 causes x1"}
    assert list(graph.dropped.values()) == [1, 1, 1]
    for keep_types in ("all", ["Protein", "pathway"]):
        kept = graph_of(
            edges, types=TYPES, keep_types=keep_types, keep_edges=["drug-drug", "disease-disease"]
        )
        assert (len(kept.edges), kept.dropped) == (7, {})


def test_other_types_stay_when_none_is_called_a_protein():
    graph = graph_of("d treats x, d binds m", types={"drug": "d", "disease": "x", "molecule": "m"})
    assert len(graph.edges) == 2


def test_untreated_diseases_and_unused_drugs_stay_unless_pruned():
    edges = "d1 treats x1, d3 treats x1, d1 binds p1, d2 binds p1, p1 causes x1, p1 causes x2"
    whole = graph_of(edges, types=TYPES)
    assert (whole.n_drugs, whole.n_diseases) == (3, 2)
    pruned = graph_of(edges, types=TYPES, prune=["unlinked", "untreated"])
    assert edges_of(pruned) == {"d1 treats x1", "d1 binds p1", "p1 causes x1"}
    assert list(pruned.dropped.values()) == [1, 2]


def test_other_drug_disease_relations_annotate_drug_first_and_never_train():
    graph = graph_of("d1 treats x1, d2 treats x2, x1 treated_by d1, d1 palliates x2")
    assert edges_of(graph) == {"d1 treats x1", "d2 treats x2"}
    assert by_id(graph.annotations, graph.nodes) == {"d1 treated_by x1", "d1 palliates x2"}


def test_a_list_of_relations_to_keep_leaves_the_annotations():
    graph = graph_of("d1 treats x1, d2 treats x2, d1 harms x2, d1 binds p, d2 blocks p", relations=["binds"])
    assert edges_of(graph) == {"d1 treats x1", "d2 treats x2", "d1 binds p"}
    assert by_id(graph.annotations, graph.nodes) == {"d1 harms x2"}


def test_a_target_written_disease_first_reads_drug_first_once_declared():
    graph = graph_of("x1 has_drug d1", target="has_drug", reverse=["has_drug"])
    assert edges_of(graph) == {"d1 has_drug x1"}
    assert graph.nodes["type"].to_list() == ["drug", "disease"]


@pytest.mark.parametrize("reverse", [[], ["treats"]])
def test_types_that_say_drug_and_disease_settle_the_direction(reverse):
    assert edges_of(graph_of("x1 treats d1", types=TYPES, reverse=reverse)) == {"d1 treats x1"}


@pytest.mark.parametrize("types", [None, TYPES])
def test_repeated_mirrored_recased_and_renamed_copies_count_once(types):
    graph = graph_of(
        "d1 treats x1, d1 treats x2, d2 treats x1, d1 treats x1, x1 treats d1, d1 Treats x1, d1 cures x1",
        types=types,
        rename={"cures": "treats"},
    )
    assert edges_of(graph) == {"d1 treats x1", "d1 treats x2", "d2 treats x1"}
    assert graph.dropped == {"repeated edges": 4}


def test_an_undirected_graph_keeps_one_of_each_mirrored_edge():
    edges = "d1 treats x1, x1 treats d1, p1 binds d1, d1 binds p1, p2 near p1, p1 near p2"
    assert len(graph_of(edges, types=TYPES).edges) == 5
    assert edges_of(graph_of(edges, types=TYPES, undirected=True)) == {
        "d1 treats x1",
        "d1 binds p1",
        "p1 near p2",
    }


def test_a_target_edge_from_another_type_is_dropped_unless_the_types_are_merged():
    types = {"drug": "d1 d2", "biologic": "b1", "disease": "x1"}
    edges = "d1 treats x1, d2 treats x1, b1 treats x1"
    assert graph_of(edges, types=types).dropped == {"target edges that are not drug to disease": 1}
    assert graph_of(edges, types=types, rename_types={"Biologic": "drug"}).n_drugs == 3


def test_held_out_edges_that_are_known_or_cannot_be_learned_are_dropped_and_counted():
    graph = graph_of(
        (
            "d1 treats x1, d2 treats x2, d1 treats x3, d3 treats x1",
            "d1 treats x2, x1 treats d1",
            "d2 treats x1, d1 treats x2, new treats x1",
        )
    )
    assert by_id(graph.given, graph.nodes) == {"d1 treats x2", "d2 treats x1"}
    assert graph.given_dropped == {IN_EARLIER_SPLIT: 2, NOT_IN_TRAIN: 1}
    assert "new" not in graph.nodes["id"]


@pytest.mark.parametrize(
    ("edges", "settings", "message"),
    [
        ("a cures b, a binds c, a binds e", {}, "The relations are: binds, cures"),
        ("a treats b, b treats a", {}, "both ends"),
        ("a treats b, b treats a", {"types": {"A": "a", "B": "b"}}, "runs both ways"),
        ("p1 treats p2", {"types": TYPES}, "one type 'protein'"),
        ("a treats b", {"reverse": ["treat"]}, "Did you mean 'treats'"),
        ("d1 treats x1, d1 binds p1", {"types": TYPES, "keep_types": ["gene"]}, "disease, drug, protein"),
        ("a treats b", {"prune": ["unlinked"]}, "No 'treats' edge is left after dropping: 1 target edges"),
    ],
)
def test_a_graph_that_cannot_be_understood_is_refused(edges, settings, message):
    with pytest.raises(UserError, match=message):
        graph_of(edges, **settings)


def test_two_hundred_million_pairs_are_allowed_and_many_more_are_refused():
    def diagonal(count):
        return graph_of(",".join(f"d{i} treats x{i}" for i in range(count)))

    assert diagonal(14_143).n_drugs ** 2 > 200_000_000
    with pytest.raises(UserError, match="256,000,000 pairs, and the limit"):
        diagonal(16_000)
