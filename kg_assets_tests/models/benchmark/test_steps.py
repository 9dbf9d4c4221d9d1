"""Batches, their loss, and what a step changes."""

from collections import Counter

import numpy as np
import pytest
import torch
from torch.nn.functional import softplus

from kg_assets.models.benchmark.average import RowAverage
from kg_assets.models.benchmark.defaults import default_params
from kg_assets.models.benchmark.learner import SoftmaxLearner
from kg_assets.models.benchmark.loss import CALIBRATION, softmax_loss
from kg_assets.models.benchmark.questions import ANSWERS, RULED_OUT, Questions
from kg_assets.models.export import new_model, numbered_factory
from kg_assets.models.scoring import tables
from kg_assets_tests.models.benchmark.graphs import grouped_graph, settings_with

GRAPH, _ = grouped_graph(nodes=160, edges=3000, relations=1)
DIRECTED = [edge for h, r, t in GRAPH.triples.tolist() for edge in ((h, 2 * r, t), (t, 2 * r + 1, h))]


def questions_of(*, negatives=16):
    return Questions(GRAPH.triples, nodes=160, size=50, negatives=negatives, seed=0)


def test_a_pass_holds_every_edge_once_in_each_direction():
    questions, seen = questions_of(), Counter()
    for batch in map(questions.batch, range(questions.batches, 2 * questions.batches)):
        assert np.bincount(batch.askers).max() == ANSWERS
        seen.update(
            zip(batch.anchors[batch.askers], batch.relations[batch.askers], batch.answers, strict=True)
        )
    assert seen == Counter(DIRECTED)


def test_exactly_the_sampled_negatives_that_are_edges_are_ruled_out():
    batch, edges = questions_of(negatives=100).batch(0), set(DIRECTED)
    asked = zip(batch.anchors, batch.relations, strict=True)
    drawn = np.where(batch.log_weights > RULED_OUT, batch.negatives, -1)
    assert (len(drawn), drawn[-1]) == (100, -1)
    cells = [(anchor, relation, node) in edges for anchor, relation in asked for node in drawn]
    assert sorted(batch.known) == np.flatnonzero(cells).tolist() != []


def test_weighted_negatives_stand_for_every_node_once():
    totals = np.zeros(160)
    for batch in map(questions_of(negatives=100).batch, range(300)):
        np.add.at(totals, batch.negatives, np.exp(batch.log_weights) / 300)
    np.testing.assert_allclose(totals, 1, atol=0.25)


def test_the_written_gradients_equal_autograd():
    batch = questions_of(negatives=100).batch(0)
    torch.manual_seed(0)
    pairs = torch.randn(len(batch.answers) + len(batch.own), requires_grad=True)
    block = torch.randn(len(batch.anchors), len(batch.negatives), requires_grad=True)
    logits = (
        (block + torch.tensor(batch.log_weights)).ravel().index_fill(0, torch.tensor(batch.known), -np.inf)
    )
    rivals = torch.column_stack([logits.view_as(block), pairs[len(batch.answers) :]]).logsumexp(dim=1)
    entropies = softplus(rivals[batch.askers] - pairs[: len(batch.answers)])
    shifts = (rivals - torch.tensor(batch.totals).log())[batch.askers]
    (entropies + CALIBRATION / 2 * (shifts - shifts.mean()) ** 2).sum().backward()

    loss = softmax_loss(batch, pairs=pairs.detach(), block=block.detach())
    assert loss.mean == pytest.approx(entropies.mean().item())
    torch.testing.assert_close((loss.by_pairs, loss.by_block), (pairs.grad, block.grad))


def test_a_row_that_is_averaged_only_when_it_moves_has_the_average_of_every_step():
    weights, history = torch.zeros(2, 1), []
    lazy = RowAverage(weights.clone(), of=weights)
    for step in range(1, 21):
        history.append(weights.clone())
        rows = torch.tensor([0] if step % 7 else [0, 1])
        lazy.catch_up(step, rows)
        weights[rows] += step
    lazy.catch_up(20)
    shares = (torch.arange(21) / 20).pow(6).diff()
    torch.testing.assert_close(lazy.average[:, 0], torch.cat(history, dim=1) @ shares)


@pytest.mark.parametrize("name", ["complex", "rotate", "rescal"])
def test_a_step_changes_only_the_rows_of_its_batch(name):
    graph, _ = grouped_graph(nodes=400, relations=30)
    params = default_params(graph, settings_with(batch_size=8, negatives=8).for_model(name))
    model = new_model(params, numbered_factory(params, graph.triples, nodes=400, relations=30))
    learner = SoftmaxLearner(model, params, graph.triples, divisor=1)
    learner.step()
    before = {key: array.copy() for key, array in learner.state().items() if key != "plain"}
    batch = learner.questions.batch(1)
    used = {400: {*batch.anchors, *batch.answers, *batch.negatives}, 60: set(batch.relations)}
    entities = tables(model.entity_representations)[0]
    first = entities.detach().clone()
    learner.step()
    assert set((entities != first).any(dim=1).nonzero().ravel().tolist()) == used[400]
    for key, old in before.items():
        assert set(np.nonzero(learner.state()[key] != old)[0]) <= used[len(old)]
