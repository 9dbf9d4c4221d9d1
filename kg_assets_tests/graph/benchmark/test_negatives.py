from collections import Counter

from kg_assets.graph.benchmark.negatives import CONTRADICTED
from kg_assets.graph.benchmark.whole import UNKNOWN_NEGATIVES
from kg_assets_tests.graph.benchmark.cases import mirrored, named, ring, splits_of


def kinds(edges):
    return Counter((head[0], relation, tail[0]) for head, relation, tail in map(str.split, edges))


def test_each_held_out_edge_has_a_negative_of_its_relation_and_types():
    splits = splits_of(ring("r", "a", "b") + ring("r", "g", "a") + ring("q", steps=[1]), test=0.2, valid=0.2)
    for split in ("valid", "test"):
        assert kinds(named(splits, "negatives", split=split)) == kinds(named(splits, split))
    assert len(named(splits, "negatives")) == len(splits.negatives)


def test_true_negatives_come_first_unless_they_are_contradicted_or_unknown():
    negatives = "a0 R b10, a0 r b11, a0 r b1, a0 r b99, a0 other b10"
    splits = splits_of({"edges": ring("r", "a", "b"), "negatives": negatives})
    assert named(splits, "negatives", sampled=False, split="test") == {"a0 r b10", "a0 r b11"}
    assert len(splits.negatives) == len(splits.valid) + len(splits.test)
    assert splits.dropped == {UNKNOWN_NEGATIVES: 2, CONTRADICTED: 1}


def test_more_true_negatives_than_are_needed_leave_nothing_to_sample():
    splits = splits_of({"edges": ring("r"), "negatives": ring("r", steps=[10])})
    assert splits.negatives["sampled"].to_list() == [False] * 12


def test_a_dense_relation_gets_the_negatives_that_there_are_and_the_rest_are_counted():
    pairs = [f"a{i} r b{j}" for i in range(10) for j in range(10)]
    splits = splits_of(pairs[3:])
    assert named(splits, "negatives") == set(pairs[:3])
    assert list(splits.dropped.values()) == [2, 5]


def test_a_symmetric_pair_is_a_negative_only_once():
    splits = splits_of(ring("s", size=12), relations={"symmetric": ["s"]}, test=0.3, valid=0.3)
    proper = {edge for edge in named(splits, "negatives") if edge.split()[0] != edge.split()[2]}
    assert proper
    assert not proper & set(mirrored(proper))


def test_the_negatives_of_a_split_file_are_neither_thinned_nor_filled_up():
    files = {"train": ring("r"), "valid": "g0 r g5, g0 r g6", "test": "g0 r g7"}
    files |= {"valid_negatives": "g1 r g20", "test_negatives": "g2 r g20, g3 r g20, g0 r g1"}
    splits = splits_of(files)
    assert named(splits, "negatives", split="valid") == {"g1 r g20"}
    assert named(splits, "negatives", split="test") == {"g2 r g20", "g3 r g20"}
    assert splits.dropped == {CONTRADICTED: 1}
