import numpy as np
import pytest
import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import ComplEx
from pykeen.triples import CoreTriplesFactory
from sklearn.metrics import average_precision_score, roc_auc_score

from kg_assets.errors import UserError
from kg_assets.evaluation.benchmark.degree import degree_scorer
from kg_assets.evaluation.benchmark.evaluated import evaluate
from kg_assets.evaluation.benchmark.outside import evaluate_outside
from kg_assets.evaluation.benchmark.table import METRICS, metrics_table
from kg_assets.graph.benchmark.indexed import as_triples
from kg_assets_tests.evaluation.benchmark.cases import looking_up, random_splits, splits_of

SCORES = np.random.default_rng(0).integers(20, size=(2, 150, 150))


def values(table, relation="all"):
    return dict(table.filter(relation=relation).select("metric", "value").rows())


@pytest.mark.parametrize("inverses", [False, True])
def test_a_pykeen_model_gets_the_figures_of_pykeens_evaluator(inverses):
    splits = random_splits()
    train = torch.from_numpy(splits.triples("train"))
    factory = CoreTriplesFactory.create(train, 150, 2, create_inverse_triples=inverses)
    model = ComplEx(triples_factory=factory, embedding_dim=8, random_seed=0)

    def predict(side, anchors, relation, candidates):
        batch = torch.tensor([[anchor, relation, anchor] for anchor in anchors])
        with torch.no_grad():
            return model.predict(batch, target=side, ids=torch.tensor(candidates))

    table = evaluate_outside(
        splits,
        lambda heads, relation, tails: predict("tail", heads, relation, tails),
        score_heads=lambda heads, relation, tails: predict("head", tails, relation, heads).T,
    )
    known = [torch.from_numpy(as_triples(edges)) for edges in (splits.train, splits.valid, splits.also_true)]
    test = torch.from_numpy(splits.triples("test"))
    for relation, edges in {"all": test, "treats": test[test[:, 1] == 1]}.items():
        theirs = RankBasedEvaluator().evaluate(
            model, edges, batch_size=512, additional_filter_triples=known, use_tqdm=False
        )
        for metric in METRICS[:5]:
            expected = theirs.get_metric(f"both.realistic.{metric}")
            assert values(table, relation)[metric] == pytest.approx(expected, rel=1e-4)


def test_the_areas_equal_scikit_learns_where_scores_tie():
    splits = random_splits()
    table = metrics_table({"m": evaluate(looking_up(SCORES.astype(np.float32)), splits, threads=2)})
    head, relation, tail = np.concatenate([splits.triples("test"), as_triples(splits.negatives)]).T
    labels, scores = np.arange(len(head)) < len(splits.test), SCORES[relation, head, tail]
    for name, own in {"all": relation >= 0, "binds": relation == 0, "treats": relation == 1}.items():
        found = values(table, name)
        assert found["roc_auc"] == pytest.approx(roc_auc_score(labels[own], scores[own]))
        assert found["pr_auc"] == pytest.approx(average_precision_score(labels[own], scores[own]))


def test_degree_ranks_by_how_often_a_node_is_at_that_end_of_that_relation():
    train = [[0, 0, 2], [1, 0, 2], [0, 0, 3], [1, 1, 3], [2, 1, 3]]
    splits = splits_of(4, ["r", "s"], train=train, valid=[], test=[[3, 0, 3]])
    result = evaluate(degree_scorer(splits.training), splits)
    assert result.positives.rows() == [("r", 2.5, 2.0, 0.5)]


def test_a_relation_named_all_is_told_from_the_overall_figures():
    splits = splits_of(4, ["all", "r"], train=[[0, 0, 1]], valid=[], test=[[0, 0, 2], [0, 1, 3]])
    table = metrics_table({"degree": evaluate(degree_scorer(splits.training), splits)})
    rows = table.filter(metric="roc_auc").select("relation", "edges", "value").rows()
    assert rows == [("all", 2, None), ("all (relation)", 1, None), ("r", 1, None)]


def test_an_outside_model_gets_the_same_figures_by_ids_and_by_numbers():
    splits = random_splits()

    def by_number(heads, relation, tails):
        # Single precision cannot tell these apart.
        return 1e9 + SCORES[relation][np.ix_(heads, tails)]

    def by_id(heads, relation, tails):
        heads, tails = ([int(node[1:]) for node in nodes] for nodes in (heads, tails))
        return SCORES[splits.relations.index(relation)][np.ix_(heads, tails)].tolist()

    ours = metrics_table({"m": evaluate(looking_up(SCORES.astype(np.float32)), splits, against="type")})
    assert evaluate_outside(splits, by_number, name="m", against="type").equals(ours)
    assert evaluate_outside(splits, by_id, name="m", against="type", ids=True).equals(ours)


@pytest.mark.parametrize(
    "score",
    [
        lambda heads, _, tails: np.zeros((len(tails), len(heads))),
        lambda heads, _, tails: np.zeros(len(tails)),
        lambda heads, _, tails: np.zeros((len(heads), len(tails)), complex),
        lambda heads, _, tails: None,
    ],
)
def test_a_block_of_the_wrong_shape_or_type_is_refused(score):
    with pytest.raises(UserError, match="a row for each head and a column for each tail"):
        evaluate_outside(random_splits(), score)
