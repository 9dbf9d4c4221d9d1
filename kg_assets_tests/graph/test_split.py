from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_assets.errors import UserError
from kg_assets.graph.leakage import copies_in_train, nodes_missing_from_train, pairs_in_two_splits
from kg_assets.graph.numbering import IN_EARLIER_SPLIT, NOT_IN_TRAIN
from kg_assets.graph.split import split_graph
from kg_assets.settings.split import SplitSettings
from kg_assets_tests.graph.cases import by_id, contents, graph_of

CHECKS = (pairs_in_two_splits, copies_in_train, nodes_missing_from_train)
TREATS = [f"d{i} treats x{(i + step) % 20}" for i in range(20) for step in range(5)]
CONTEXT = [row for i in range(20) for row in (f"d{i} binds p{i % 3}", f"p{i % 3} causes x{i}")]


def split_of(rows, **settings):
    return split_graph(graph_of(",".join(rows)), SplitSettings(**settings))


def given_split(train, valid, test, **settings):
    return split_graph(graph_of([",".join(rows) for rows in (train, valid, test)]), SplitSettings(**settings))


def test_target_edges_go_eighty_ten_ten_and_every_other_edge_trains():
    splits = split_of(TREATS + CONTEXT)
    assert [len(splits.pairs(name)) for name in ("train", "valid", "test")] == [80, 10, 10]
    assert by_id(splits.train, splits.nodes) >= set(CONTEXT)
    assert by_id(splits.known("test").edges, splits.nodes) == set(TREATS + CONTEXT)


@pytest.mark.parametrize("by", ["random", "disease", "drug"])
def test_the_seed_decides_the_split_and_row_order_does_not(by):
    rows = TREATS + CONTEXT
    first = contents(split_of(rows, by=by, seed=100))
    assert first == contents(split_of(rows[::-1], by=by, seed=100))
    assert first["test"] != contents(split_of(rows, by=by, seed=101))["test"]


@pytest.mark.parametrize(("by", "column"), [("drug", 0), ("disease", 1)])
def test_a_held_out_node_loses_all_its_target_edges_and_keeps_the_others(by, column):
    splits = split_of(TREATS + CONTEXT, by=by, seed=100)
    train, valid, test = (set(splits.pairs(name)[:, column]) for name in ("train", "valid", "test"))
    assert (len(train), len(valid), len(test), len(train | valid | test)) == (16, 2, 2, 20)
    assert by_id(splits.train, splits.nodes) >= set(CONTEXT)


def test_only_diseases_with_another_edge_are_held_out():
    for seed in range(100, 105):
        splits = split_of(TREATS + CONTEXT[:20], by="disease", seed=seed)
        held_out = splits.nodes["id"].gather(pl.concat([splits.valid, splits.test])["tail"])
        assert set(held_out) < {f"x{i}" for i in range(10)}
        assert splits.dropped == {}


def test_a_pair_whose_drug_is_left_with_no_training_edge_is_left_out_and_counted():
    splits = split_of(TREATS + CONTEXT + [f"lone{i} treats x{i}" for i in range(20)], by="disease", seed=100)
    assert splits.dropped == {NOT_IN_TRAIN: 4}
    assert [edge[:4] for edge in by_id(splits.annotations, splits.nodes)] == ["lone"] * 4


@given(
    extra=st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30), st.sampled_from(["treats", "eases"]))),
    by=st.sampled_from(["random", "disease", "drug"]),
    seed=st.integers(100, 200),
)
def test_no_split_leaks(extra, by, seed):
    mirrored = [" ".join(row.split()[::-1]) for row in TREATS[::7]]
    rows = (
        TREATS + CONTEXT + mirrored + [f"d{drug} {relation} x{disease}" for drug, disease, relation in extra]
    )
    splits = split_of(rows, by=by, seed=seed)
    assert [len(check(splits)) for check in CHECKS] == [0, 0, 0]
    assert by != "random" or splits.dropped == {}


def test_given_files_are_kept_but_for_pairs_of_an_earlier_split():
    splits = given_split(TREATS + CONTEXT, ["d0 treats x9"], ["d0 treats x10", "x0 treats d0"])
    assert (splits.by, splits.dropped) == ("given", {IN_EARLIER_SPLIT: 1})
    assert by_id(splits.valid, splits.nodes) == {"d0 treats x9"}
    assert by_id(splits.test, splits.nodes) == {"d0 treats x10"}


def test_other_test_pairs_change_nothing_but_the_test_split():
    train = [*TREATS, *CONTEXT, "d0 eases x10"]
    first, second = (
        contents(given_split(train, ["d0 treats x9"], [test])) for test in ("d0 treats x10", "d7 treats x1")
    )
    assert {key for key in first if first[key] != second[key]} == {"test"}


def test_given_files_are_pooled_for_any_other_split():
    pooled = given_split(TREATS[2:] + CONTEXT, TREATS[:1], TREATS[1:2], by="random", seed=100)
    assert contents(pooled) == contents(split_of(TREATS + CONTEXT, seed=100))


@pytest.mark.parametrize(
    ("rows", "by", "message"),
    [
        (TREATS[:9], "random", "at least 10 'treats' edges, and the graph has 9"),
        (TREATS, "disease", "at least 10 diseases that have both"),
        ([f"d{i} treats x{i}" for i in range(20)], "random", "4 'treats' edges must be held out, but only 0"),
        (TREATS, "given", "no split files"),
    ],
)
def test_a_graph_that_cannot_be_split_says_what_it_needs(rows, by, message):
    with pytest.raises(UserError, match=message):
        split_of(rows, by=by)


def test_a_test_file_that_only_repeats_train_is_refused():
    with pytest.raises(UserError, match="test split has no 'treats' edge, after dropping 1 held-out"):
        given_split(TREATS, ["d0 treats x9"], TREATS[:1])


def test_each_check_returns_the_leak_that_it_is_for():
    splits = given_split(TREATS, ["d0 treats x9"], ["d0 treats x10"])
    repeated = replace(splits, valid=splits.test)
    assert pairs_in_two_splits(repeated).rows() == [
        ("d0", "treats", "x10", name) for name in ("valid", "test")
    ]
    restated = splits.test.select(head="tail", relation=pl.lit("treated_by"), tail="head")
    leaky = replace(splits, train=pl.concat([splits.train, restated]))
    assert copies_in_train(leaky).rows() == [("x10", "treated_by", "d0", "test")]
    without_x9 = replace(splits, train=splits.train.filter(pl.col("tail") != splits.valid["tail"][0]))
    assert nodes_missing_from_train(without_x9).rows() == [("d0", "treats", "x9", "valid")]
