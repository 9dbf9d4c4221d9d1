import numpy as np
import pytest

from kg_assets.models.batches import SideBlocks, TargetBlocks
from kg_assets.models.export import relations_of, triples_of
from kg_assets.models.validation import stopping_candidates
from kg_assets_tests.models.graphs import small_graph


def labelled(block):
    rows, columns = np.divmod(block.edges, len(block.tails.ids))
    return set(zip(block.heads.ids[rows].tolist(), block.tails.ids[columns].tolist(), strict=True))


def test_weighted_samples_count_the_whole_blocks_pairs_and_edges(splits):
    graph, random = splits.known(), np.random.default_rng(0)
    blocks = TargetBlocks(graph, relation=0, cells=2000)
    totals = []
    for block in (blocks.draw(random) for _ in range(400)):
        weights = np.outer(block.heads.weights, block.tails.weights)
        assert weights.size <= 2000
        totals.append((weights.sum(), weights.take(block.edges).sum()))
    assert np.mean(totals, axis=0) == pytest.approx([np.prod(graph.shape), len(graph.pairs)], rel=0.04)


def test_only_nodes_without_a_target_edge_get_labels_between_0_and_1():
    graph = small_graph([(0, 0), (0, 1), (0, 2), (1, 0)], shape=(2, 4))
    block = TargetBlocks(graph, relation=0, cells=8).draw(np.random.default_rng(0))
    assert labelled(block) == {(0, 2), (0, 3), (0, 4), (1, 2)}
    np.testing.assert_allclose(np.matmul(*block.priors), [[0, 0, 0, 3 / 5], [0, 0, 0, 1 / 5]])


def test_a_side_block_labels_every_edge_between_its_nodes_and_has_one_type_at_each_end(splits):
    graph = splits.known()
    relations = relations_of(graph)
    blocks = SideBlocks(graph, triples_of(graph, relations), target=relations.index("treats"), size=50)
    drawn = blocks.draw(np.random.default_rng(0), count=100)
    assert {relations[block.relation] for block in drawn} == {"binds", "involves", "interacts"}
    for block in drawn[::9]:
        edges = graph.edges.filter(relation=relations[block.relation]).select("head", "tail").rows()
        assert labelled(block) == {(h, t) for h, t in edges if h in block.heads.ids and t in block.tails.ids}
        assert [graph.nodes["type"][nodes.ids].n_unique() for nodes in (block.heads, block.tails)] == [1, 1]


@pytest.fixture
def diagonal():
    return small_graph([(n, n) for n in range(400)], shape=(500, 500))


def test_a_held_out_disease_is_not_ranked_against_diseases_with_edges(diagonal):
    found = stopping_candidates(diagonal, np.array([[7, 450]]))
    assert (len(found.drugs), found.diseases.tolist()) == (64, [450])


def test_one_validation_pair_is_ranked_among_thousands(diagonal):
    found = stopping_candidates(diagonal, np.array([[7, 9]]))
    assert found.shape == (64, 64)
    assert found.pairs(found.hits).tolist() == [[7, 9]]


def test_validation_on_a_huge_graph_ranks_a_bounded_sample():
    valid = np.column_stack([np.arange(8000), 2 * np.arange(8000)])
    found = stopping_candidates(small_graph([(0, 1)], shape=(8000, 17000)), valid)
    assert 2e6 < found.count < 2.1e6
    assert len(found.hits) == len(found.drugs)
