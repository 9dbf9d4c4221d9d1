"""A data folder written by release 0.1.0, of a synthetic graph, with what its commands printed then."""

import tarfile
from pathlib import Path

import numpy as np
import pytest

from kg_assets import api
from kg_assets.defs.build import ASSETS
from kg_assets.models.scoring import score_matrix
from kg_assets.models.trained import TrainedModel
from kg_assets.scores import Matrix
from kg_assets.store.last_good import is_published
from kg_assets.store.lineage import REPURPOSING
from kg_assets_tests.command import Command


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    root = tmp_path_factory.mktemp("format-1")
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(root)
    return Command(root)


def test_every_output_is_up_to_date_and_opens(stored):
    store = stored.store("stored")
    assert is_published(store)
    holds = {asset.name: asset.make.__annotations__["return"] for asset in ASSETS}
    slots = [slot for slot in store.slots() if store.has(slot.asset)]
    assert {slot.asset for slot in slots} == set(REPURPOSING.steps) - {"built_kg"}
    assert all(store.read(asset, holds[asset], model) is not None for asset, model in slots)
    assert "A synthetic graph." in api.report("stored", data=stored.root).read_text()


@pytest.mark.parametrize("command", ["predict", "rank", "metrics"])
def test_a_command_answers_as_it_did(stored, command):
    expected = (stored.root / "answers" / f"{command}.tsv").read_text()
    assert stored(command, "stored", "--format", "tsv").stdout == expected


def test_stored_weights_give_their_stored_scores(stored):
    store = stored.store("stored")
    scores = score_matrix(store.read("trained_model", TrainedModel, "mure"), device="cpu")
    np.testing.assert_allclose(scores, store.read("score_matrix", Matrix, "mure"), atol=1e-5)
