"""Training after a kill, and when memory runs out."""

import numpy as np
import pytest
import torch

from kg_assets.errors import UserError
from kg_assets.models import checkpoint, scoring
from kg_assets.models.block_learner import BlockLearner
from kg_assets.models.kernels import SquaredDistances
from kg_assets.models.loop_learner import LoopLearner
from kg_assets.settings.training import BLOCK_MODELS
from kg_assets_tests.models.graphs import trained_on


class Killed(BaseException):
    pass


@pytest.fixture
def advances(monkeypatch):
    """Counts the stretches of training. While it holds the mark "kill", the third one is killed."""
    calls = []
    monkeypatch.setattr(checkpoint, "EVERY_SECONDS", 0)
    monkeypatch.setattr(LoopLearner, "interval", 1)
    for learner in (BlockLearner, LoopLearner):

        def advance(self, steps, real=learner.advance):
            if calls == ["kill", steps, steps]:
                raise Killed
            calls.append(steps)
            return real(self, steps)

        monkeypatch.setattr(learner, "advance", advance)
    return calls


@pytest.mark.parametrize(
    ("model", "recipe", "steps"),
    [*((model, "block", 40) for model in BLOCK_MODELS), ("transe", "paper", 4), ("ermlp", "paper", 4)],
)
def test_killed_training_goes_on_to_the_weights_of_an_undisturbed_one(
    tiny, tmp_path, advances, model, recipe, steps
):
    def train():
        options = {"recipe": recipe, "steps": steps, "dimension": 16, "checkpoint": tmp_path / "state"}
        return trained_on(tiny.known(), tiny.pairs("valid"), model, **options)

    undisturbed = train()
    advances[:] = ["kill"]
    with pytest.raises(Killed):
        train()
    advances.clear()
    resumed = train()
    assert len(advances) == 2
    assert resumed.curve.equals(undisturbed.curve)
    np.testing.assert_equal(resumed.weights, undisturbed.weights)
    assert not list(tmp_path.iterdir())


def test_a_damaged_checkpoint_is_ignored(tmp_path):
    saved = checkpoint.Checkpoint(path := tmp_path / "state")
    saved.save({"group": {"name": np.arange(3)}})
    assert saved.load()["group"]["name"].tolist() == [0, 1, 2]
    path.write_bytes(path.read_bytes()[:-1] + b"\1")
    assert saved.load() == {}


def limit_training_blocks(monkeypatch, cells):
    sizes, real = [], BlockLearner._errors

    def errors(self, block, scores, weight):
        if not block.group:
            if scores.numel() > cells:
                raise torch.OutOfMemoryError
            sizes.append(scores.numel())
        return real(self, block, scores, weight)

    monkeypatch.setattr(BlockLearner, "_errors", errors)
    return sizes


def test_training_that_runs_out_of_memory_goes_on_with_smaller_blocks(splits, monkeypatch):
    sizes = limit_training_blocks(monkeypatch, 10_000)
    trained = trained_on(splits.known(), splits.pairs("valid"), "distmult", steps=40)
    assert (len(sizes), max(sizes) <= 10_000 < splits.n_drugs * splits.n_diseases) == (40, True)
    assert trained.curve["loss"][-1] < trained.curve["loss"][0]


def test_training_that_fits_in_no_block_fails_with_a_remedy(splits, monkeypatch):
    limit_training_blocks(monkeypatch, 0)
    with pytest.raises(UserError, match="runs out of memory even on the smallest block"):
        trained_on(splits.known(), splits.pairs("valid"), "distmult")


def test_scoring_that_runs_out_of_memory_gives_the_same_scores_in_smaller_blocks(tiny, monkeypatch):
    trained = trained_on(tiny.known(), [], "mure", steps=10)
    expected, real = scoring.score_matrix(trained, device="cpu"), SquaredDistances.scores

    def block_scores(sides):
        if len(sides.left) > 5:
            raise torch.OutOfMemoryError
        return real(sides)

    monkeypatch.setattr(scoring, "_BLOCK_CELLS", expected.size)
    monkeypatch.setattr(SquaredDistances, "scores", block_scores)
    np.testing.assert_allclose(scoring.score_matrix(trained, device="cpu"), expected, atol=1e-5)
