"""What holds for each of the ten models."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.ranks import filtered_ranks
from kg_assets.models.architectures import ARCHITECTURES
from kg_assets.models.benchmark.scoring import scorer_of, to_pykeen
from kg_assets.models.scoring import tables
from kg_assets.settings.training import BLOCK_MODELS
from kg_assets_tests.models.benchmark.graphs import grouped_graph, trained_on

GRAPH, VALID = grouped_graph()


@pytest.fixture(scope="module", params=BLOCK_MODELS)
def trained(request):
    return trained_on(GRAPH, request.param, negatives=16)


def test_the_scorer_equals_pykeen_triple_by_triple_on_both_sides(trained):
    model, _ = to_pykeen(trained, GRAPH)
    anchors, candidates = np.array([5, 0, 9]), np.array([7, 3, 3, 60])
    for side, row in (("tail", 4), ("head", 5)):
        triples = torch.tensor([[anchor, row, node] for anchor in anchors for node in candidates])
        scores = scorer_of(trained, device="cpu")(side, anchors, 2, candidates)
        np.testing.assert_allclose(scores, model.score_hrt(triples).detach().view(3, 4), atol=1e-4)
        asked = model.predict(torch.tensor([[5, 2, 5]]), target=side).detach()
        np.testing.assert_allclose(scores[0], asked[0, candidates], atol=1e-4)


def test_a_block_of_mixed_relations_scores_as_pykeen_does(trained):
    model, _ = to_pykeen(trained, GRAPH)
    heads, tails, used, places = map(torch.tensor, ([5, 0, 9], [7, 3, 60, 1, 2], [1, 4], [0, 0, 1]))
    h, t = ([table[nodes] for table in tables(model.entity_representations)] for nodes in (heads, tails))
    r = [table[used] for table in tables(model.relation_representations)]
    single, shared = (
        ARCHITECTURES[trained.model].mixed_sides(model.interaction, h, r, places, t).split_tails(2)
    )
    expected = model.score_t(torch.stack([heads, used[places]], dim=1))[:, tails]
    torch.testing.assert_close(shared.scores(), expected[:, 2:], atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(
        single.pairs(torch.tensor([2, 0])), expected[[2, 0], [0, 1]], atol=1e-4, rtol=1e-4
    )


def test_the_same_seed_gives_the_same_weights_whatever_the_order_of_the_edges(trained):
    again = trained_on(replace(GRAPH, triples=GRAPH.triples[::-1].copy()), trained.model, negatives=16)
    np.testing.assert_equal(again.weights, trained.weights)


@pytest.mark.slow
@pytest.mark.parametrize("model", BLOCK_MODELS)
@pytest.mark.parametrize("negatives", [32, 64])
def test_a_model_ranks_held_out_edges_far_above_chance(model, negatives, request):
    if (model, negatives) == ("conve", 32):
        request.applymarker(pytest.mark.xfail(reason="ConvE learns this little graph slowly from a sample"))
    trained = trained_on(GRAPH, model, valid=VALID, dimension=32, passes=150, negatives=negatives)
    known = KnownEdges.of(GRAPH.nodes, GRAPH.triples, VALID)
    # Chance is about 31, and knowing the groups gives about 3.5.
    assert filtered_ranks(scorer_of(trained, device="cpu"), VALID, known).mean() < 12


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
@pytest.mark.parametrize("model", BLOCK_MODELS)
def test_a_model_from_a_gpu_scores_the_same_on_a_cpu(model):
    trained, nodes = trained_on(GRAPH, model, valid=VALID, device="cuda", negatives=16), np.arange(64)
    scores = [scorer_of(trained, device=device)("head", nodes, 1, nodes) for device in ("cuda", "cpu")]
    np.testing.assert_allclose(*scores, rtol=1e-2, atol=1e-2)
