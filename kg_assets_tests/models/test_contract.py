"""What every one of the paper's ten models must do."""

import subprocess
import sys
from dataclasses import asdict

import numpy as np
import polars as pl
import pykeen.models
import pytest
import torch
from pydantic_core import to_json
from pykeen.predict import predict_target
from safetensors.numpy import save_file

from kg_assets.evaluation.candidates import candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.models.export import restore, to_pykeen
from kg_assets.models.scoring import score_block, score_matrix
from kg_assets.ranking.baselines import degree_scores
from kg_assets.settings.training import BLOCK_MODELS
from kg_assets_tests.models.graphs import small_graph, trained_on

each_model = pytest.mark.parametrize("name", BLOCK_MODELS)

RELOAD = """
import json, pathlib, sys
import numpy as np, polars as pl
from safetensors.numpy import load_file
from kg_assets.models.scoring import score_matrix
from kg_assets.models.trained import Params, TrainedModel

for path in pathlib.Path(sys.argv[1]).glob("*.json"):
    fields = json.loads(path.read_text())
    fields |= {name: pl.DataFrame(fields[name]) for name in ("nodes", "curve")}
    fields |= {"params": Params(**fields["params"]), "weights": load_file(path.with_suffix(".safetensors"))}
    np.save(path.with_suffix(".npy"), score_matrix(TrainedModel(**fields), device="cpu"))
"""


@pytest.fixture(scope="module")
def models(splits):
    return {name: trained_on(splits.known(), splits.pairs("valid"), name, steps=80) for name in BLOCK_MODELS}


@each_model
def test_block_scores_equal_pykeens_own_under_every_relation(models, name):
    trained = models[name]
    model = restore(trained)
    assert type(model) is pykeen.models.model_resolver.lookup(name)
    heads, tails = np.arange(0, len(trained.nodes), 23), np.arange(1, len(trained.nodes), 31)
    for relation in range(len(trained.relations)):
        triples = torch.cartesian_prod(torch.tensor(heads), torch.tensor([relation]), torch.tensor(tails))
        expected = model.score_hrt(triples).detach().view(len(heads), len(tails))
        block = score_block(model, trained.params, heads=heads, relation=relation, tails=tails)
        np.testing.assert_allclose(block, expected, atol=2e-3, rtol=1e-4)


@each_model
def test_it_learns_the_planted_mechanism(models, splits, name):
    test = candidates(splits, "test", "all")
    learned, degree = (
        HitRanks.of(test.take(scores), test).average_precision()
        for scores in (score_matrix(models[name], device="cpu"), degree_scores(splits.known()))
    )
    assert learned > 3 * degree


@each_model
def test_pykeen_predicts_the_score_matrix_by_id(models, splits, name):
    ids = splits.nodes["id"].to_list()
    model, factory = to_pykeen(models[name], splits.known())
    found = predict_target(model, head=ids[7], relation="treats", triples_factory=factory).df
    diseases = ids[splits.n_drugs : splits.n_drugs + splits.n_diseases]
    expected = score_matrix(models[name], device="cpu")[7]
    np.testing.assert_allclose(found.set_index("tail_label")["score"][diseases], expected, atol=2e-3)


def test_saved_models_give_the_same_scores_in_a_new_process(models, tmp_path):
    for name, trained in models.items():
        fields = asdict(trained)
        save_file(fields.pop("weights"), tmp_path / f"{name}.safetensors")
        text = to_json(fields, fallback=lambda table: pl.DataFrame.to_dict(table, as_series=False))
        (tmp_path / f"{name}.json").write_bytes(text)
    subprocess.run([sys.executable, "-c", RELOAD, tmp_path], check=True)
    for name, trained in models.items():
        np.testing.assert_array_equal(np.load(tmp_path / f"{name}.npy"), score_matrix(trained, device="cpu"))


@each_model
def test_the_seed_decides_the_scores(tiny, name):
    first, again, other = (
        score_matrix(trained_on(tiny.known(), [], name, seed=seed, steps=3), device="cpu")
        for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@each_model
@pytest.mark.parametrize(
    "others",
    [[], [(number % 5, f"relation {number}", 6 + number % 3) for number in range(40)]],
    ids=["only target edges", "forty relations to untyped nodes"],
)
def test_it_trains_on_three_pairs_and_validates_on_one(name, others):
    graph = small_graph([(0, 0), (1, 0), (1, 1)], shape=(3, 3), others=others, n_others=3)
    scores = score_matrix(trained_on(graph, [(0, 1)], name, steps=10), device="cpu")
    assert scores.shape == (3, 3)
    assert scores[1, 0] > scores[2, 2]


def test_rotations_and_normals_keep_unit_length(models):
    rotations = restore(models["rotate"]).relation_representations[0]().detach()
    normals = restore(models["transh"]).relation_representations[0]().detach()
    np.testing.assert_allclose(rotations.abs(), 1, rtol=1e-5)
    np.testing.assert_allclose(normals.norm(dim=1), 1, rtol=1e-5)
