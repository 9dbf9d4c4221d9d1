import random
from dataclasses import replace

import polars as pl
import pytest

from kg_assets.errors import UserError
from kg_assets.graph.benchmark import leakage
from kg_assets.graph.benchmark.indexed import RelationLink
from kg_assets.store import codec
from kg_assets_tests.graph.benchmark.cases import mirrored, named, ring, splits_of

LINKED = {"symmetric": ["s"], "inverses": {"i": "j"}, "parents": {"p": ["s", "i"], "top": ["p"]}}


def consequences(edges):
    """All that follows from some edges under `LINKED`, by applying its rules until nothing is new."""
    found, new = set(), set(edges)
    while new:
        found |= new
        steps = set()
        for head, relation, tail in map(str.split, new):
            if twin := {"s": "s", "i": "j", "j": "i"}.get(relation):
                steps.add(f"{tail} {twin} {head}")
            if parent := {"s": "p", "i": "p", "p": "top"}.get(relation):
                steps |= {f"{head} {parent} {tail}", f"{tail} {parent} {head}"}
        new = steps - found
    return found


def tangle(seed):
    rng = random.Random(seed)
    relations = ["s", "i", "j", "p", "top", "plain"]
    return [f"g{rng.randrange(25)} {rng.choice(relations)} g{rng.randrange(25)}" for _ in range(600)]


@pytest.mark.parametrize("by", ["random", "k-fold", "time"])
@pytest.mark.parametrize("seed", [100, 101, 102])
def test_nothing_held_out_follows_from_an_earlier_split_and_only_leaks_are_removed(by, seed):
    edges = tangle(seed)
    files = {"older": edges[:450], "edges": edges} if by == "time" else edges
    splits = splits_of(files, relations=LINKED, by=by, seed=seed, test=0.2, valid=0.2)
    train, valid, test = (named(splits, name) for name in ("train", "valid", "test"))
    assert not valid & consequences(train)
    assert not test & consequences(train | valid)
    removed = set(edges) - train - valid - test
    assert removed
    assert removed <= consequences(train | valid) & named(splits, "also_true")
    assert len(removed) == sum(n for why, n in splits.dropped.items() if "read off" in why)
    assert not named(splits, "negatives") & consequences(edges)


def test_the_test_takes_a_twentieth_and_validation_a_twentieth_of_the_rest():
    splits = splits_of(ring("r", size=100))
    assert (splits.by, len(splits.train), len(splits.valid), len(splits.test)) == ("random", 361, 19, 20)


def test_the_same_rows_in_any_order_give_the_same_bytes_and_another_seed_does_not():
    def stored(edges, seed):
        files = {"edges": edges, "negatives": mirrored(edges[::-1])}
        return dict(codec.encode(splits_of(files, relations=LINKED, seed=seed)))

    assert stored(tangle(100), 100) == stored(tangle(100)[::-1], 100) != stored(tangle(100), 101)


@pytest.mark.parametrize(
    ("twin", "declared", "kind"),
    [
        ("r", {"symmetric": ["R"]}, "reverse"),
        ("r", {}, "reverse (detected)"),
        ("q", {"inverses": {"q": "r"}}, "inverse"),
        ("q", {}, "inverse (detected)"),
    ],
)
def test_an_edge_is_held_out_with_its_twin_whether_or_not_that_is_declared(twin, declared, kind):
    splits = splits_of(ring("r") + mirrored(ring("r"), twin), relations=declared)
    test = named(splits, "test")
    assert len(test) == 12
    assert {edge for edge in test if " r " in edge} <= set(mirrored(test, "r"))
    assert set(splits.leakage.select("kind", "action").rows()) == {(kind, "held out together")}


def test_a_relation_with_a_few_mutual_edges_is_not_taken_for_symmetric():
    assert splits_of(ring("r") + mirrored(ring("r", steps=[1]))).links == []


def test_a_detected_symmetry_calls_no_missing_reverse_true():
    absent = mirrored(ring("r", steps=[6]))
    edges = ring("r", steps=range(1, 7)) + mirrored(ring("r", steps=range(1, 6)))
    splits = splits_of({"edges": edges, "negatives": absent})
    assert [link.detected for link in splits.links] == [True]
    assert named(splits, "also_true") == set()
    assert named(splits, "negatives", split="test") <= set(absent)


def test_an_undirected_graph_knows_the_mirror_image_of_every_edge():
    splits = splits_of(ring("r"), undirected=True)
    assert named(splits, "also_true") == set(mirrored(ring("r")))


def test_folds_share_their_test_and_its_negatives_and_validate_each_edge_once():
    folds = [splits_of(tangle(100), relations=LINKED, by="k-fold", folds=3, fold=i) for i in range(3)]
    for fold in folds[1:]:
        assert named(fold, "test") == named(folds[0], "test")
        assert named(fold, "negatives", split="test") == named(folds[0], "negatives", split="test")
    valid = [named(fold, "valid") for fold in folds]
    assert len(set().union(*valid)) == sum(map(len, valid)) > 300


def test_a_node_or_relation_with_one_edge_always_trains():
    rare = [*(f"g0 r x{i}" for i in range(40)), "g1 rare g9"]
    assert set(rare) <= named(splits_of(ring("r") + rare, test=0.3, valid=0.3), "train")


def test_given_files_are_left_as_they_are_and_their_leaks_are_reported():
    files = {
        "train": "a s b, a p c, b i c",
        "valid": "b s a, c s a",
        "test": "a p c, c j b, b p a, a s c, a s new, a new b, c i a",
    }
    files["train"] += ", a j a"
    splits = splits_of(files, relations=LINKED | {"may_be_absent": ["top"]})
    assert named(splits, "test") == {"a p c", "c j b", "b p a", "a s c", "c i a"}
    assert splits.leakage.rows() == [
        ("valid", "s", "reverse", 1, "left"),
        ("test", "j", "inverse", 1, "left"),
        ("test", "p", "repeat", 1, "left"),
        ("test", "p", "super-relation", 1, "left"),
        ("test", "s", "reverse", 1, "left"),
    ]
    assert splits.dropped["test edges with a node or relation that is in no training edge"] == 2
    assert (splits.relations, len(splits.nodes), len(splits.also_true)) == (["i", "j", "p", "s"], 3, 0)


def test_a_vanished_edge_trains_and_one_written_the_other_way_has_not_vanished():
    older, gone = ring("s"), ring("s", steps=[1, 2])
    newer = [*mirrored(ring("s", steps=[3, 4])), "g0 s g10"]
    splits = splits_of({"older": older, "edges": newer}, relations={"symmetric": ["s"]}, valid=0.3)
    assert {" ".join(row) for row in splits.vanished.rows()} == set(gone) <= named(splits, "train")
    assert (splits.by, named(splits, "test")) == ("time", {"g0 s g10"})
    assert named(splits, "train") | named(splits, "valid") == set(older)


@pytest.mark.parametrize(
    ("files", "settings", "message"),
    [
        (ring("r")[:10], {}, "at least 22, and the graph has 10"),
        ([f"g0 r x{i}" for i in range(40)], {}, "4 must be held out, but only 0"),
        (ring("binds"), {"relations": {"symmetric": ["bind"]}}, "symmetric names 'bind'.*mean 'binds'"),
        (ring("r"), {"by": "given"}, "no split files"),
        (ring("r"), {"by": "time"}, "no older release"),
        ({"older": ring("r"), "edges": [*ring("r"), "g0 r x"]}, {}, "dropping 1 test edges.*must add"),
    ],
)
def test_a_graph_that_cannot_be_split_is_refused_with_the_reason(files, settings, message):
    with pytest.raises(UserError, match=message):
        splits_of(files, **settings)


def test_a_graph_past_a_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr("kg_assets.graph.limits.MAX_NODES", 29)
    with pytest.raises(UserError, match=r"30 nodes, and the benchmark's limit is 29"):
        splits_of(ring("r"))


def test_each_check_finds_a_planted_fault():
    splits = splits_of(ring("r"))
    turned = splits.train[:1].select(head="tail", relation="relation", tail="head")
    symmetric = [RelationLink("reverse", "r", "r")]
    assert len(leakage.edges_given_away(replace(splits, test=splits.valid))) == len(splits.valid)
    assert len(leakage.edges_given_away(replace(splits, test=turned))) == 0
    assert len(leakage.edges_given_away(replace(splits, test=turned, links=symmetric))) == 1
    without = splits.train.filter(pl.all_horizontal(pl.col("head", "tail") != splits.test["head"][0]))
    assert len(leakage.unknown_to_train(replace(splits, train=without))) > 0
    for planted in (splits.negatives[:1], splits.test[:1].with_columns(split=pl.lit("valid"), sampled=True)):
        negatives = pl.concat([splits.negatives, planted])
        assert len(leakage.negatives_that_hold(replace(splits, negatives=negatives))) > 0
