from dataclasses import replace

import numpy as np
import pytest

from kg_assets.errors import UserError
from kg_assets.evaluation.benchmark import queries, tiles
from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.ranks import filtered_ranks
from kg_assets.graph.benchmark.indexed import RelationLink, as_triples
from kg_assets_tests.evaluation.benchmark.cases import looking_up, random_splits, splits_of


def one_by_one(scores, splits, against):
    tables = (splits.train, splits.valid, splits.test, splits.also_true)
    true = np.zeros(scores.shape, bool)
    head, relation, tail = np.concatenate([as_triples(edges) for edges in tables]).T
    true[relation, head, tail] = True
    types = splits.nodes["type"].to_numpy()

    def rank(line, known, answer):
        rivals = line[~known & ((types == types[answer]) | (against == "all"))]
        return 1 + (rivals > line[answer]).sum() + (rivals == line[answer]).sum() / 2

    return [
        [rank(scores[r, :, t], true[r, :, t], h), rank(scores[r, h], true[r, h], t)]
        for h, r, t in splits.triples("test")
    ]


@pytest.mark.parametrize("against", ["all", "type"])
@pytest.mark.parametrize(("width", "anchors", "threads"), [(64, 40, 2), (128, 7, 1), (2048, 256, 1)])
def test_ranks_equal_those_counted_one_by_one_whatever_the_tiles(
    monkeypatch, against, width, anchors, threads
):
    monkeypatch.setattr(tiles, "WIDTH", width)
    monkeypatch.setattr(queries, "ANCHORS", anchors)
    splits = random_splits()
    scores = np.random.default_rng(0).integers(30, size=(2, 150, 150)).astype(np.float32)
    test, known = splits.triples("test"), KnownEdges.for_test(splits)
    found = filtered_ranks(looking_up(scores), test, known, against=against, threads=threads)
    assert found.tolist() == one_by_one(scores, splits, against)


@pytest.mark.parametrize("n", [135, 5001])
@pytest.mark.parametrize("edges", [1, 3, 50])
def test_a_model_whose_nodes_are_all_alike_gets_the_middle_rank(n, edges):
    vectors = np.tile(np.random.default_rng(0).standard_normal(100, dtype=np.float32), (n, 1))
    test = np.array([[number, 0, n - 1 - number] for number in range(edges)])
    known = KnownEdges.for_validation(splits_of(n, ["r"], train=[], valid=[], test=test))
    found = filtered_ranks(lambda side, anchors, _, nodes: vectors[anchors] @ vectors[nodes].T, test, known)
    assert set(found.ravel()) == {(n + 1) / 2}


def test_validation_ranks_know_nothing_of_the_test_split():
    splits = splits_of(
        5, ["r"], train=[[0, 0, 4]], valid=[[0, 0, 1]], test=[[0, 0, 3]], also_true=[[0, 0, 2]]
    )
    scorer = looking_up(np.arange(25, dtype=np.float32).reshape(1, 5, 5))
    assert filtered_ranks(scorer, splits.triples("valid"), KnownEdges.for_validation(splits))[0, 1] == 3
    assert filtered_ranks(scorer, splits.triples("valid"), KnownEdges.for_test(splits))[0, 1] == 1


def test_validation_filters_the_mirror_of_a_training_edge_but_not_of_a_test_edge():
    edges = {"train": [[4, 0, 0]], "valid": [[0, 0, 1]], "test": [[3, 0, 0]]}
    splits = splits_of(5, ["r"], **edges, also_true=[[0, 0, 4], [0, 0, 3], [1, 0, 0]])
    known = KnownEdges.for_validation(replace(splits, links=[RelationLink("reverse", "r", "r")]))
    scorer = looking_up(np.arange(25, dtype=np.float32).reshape(1, 5, 5))
    assert filtered_ranks(scorer, splits.triples("valid"), known)[0, 1] == 3


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_one_score_that_is_not_finite_is_refused(value):
    splits = splits_of(5, ["r"], train=[], valid=[], test=[[0, 0, 3]])
    scores = np.zeros((1, 5, 5), np.float32)
    scores[0, 0, 2] = value
    with pytest.raises(UserError, match="NaN or infinite"):
        filtered_ranks(looking_up(scores), splits.triples("test"), KnownEdges.for_test(splits), threads=2)
