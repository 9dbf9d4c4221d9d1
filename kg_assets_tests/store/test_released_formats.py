"""Data folders of synthetic graphs, with what their commands printed when they were written.

Release 0.1.0 wrote the predictions of `stored`, and 0.2.0 the benchmark of `built` from source databases.
"""

import tarfile
from pathlib import Path

import numpy as np
import pytest

from kg_assets import api
from kg_assets.defs.build import ASSETS
from kg_assets.models.scoring import score_matrix
from kg_assets.models.trained import TrainedModel
from kg_assets.scores import Matrix
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.last_good import is_published
from kg_assets.store.lineage import BENCHMARK, REPURPOSING
from kg_assets_tests.command import Command


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    root = tmp_path_factory.mktemp("format-1")
    for name in ("format-1", "format-1-benchmark"):
        with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz")) as archive:
            archive.extractall(root)
    return Command(root)


@pytest.mark.parametrize(
    ("kg", "pipeline"), [("stored", REPURPOSING), ("built", BENCHMARK)], ids=["run", "benchmark"]
)
def test_every_output_is_up_to_date_and_opens(stored, kg, pipeline):
    store = GraphStore.open(stored.folder, kg, pipeline)
    assert is_published(store)
    holds = {asset.name: asset.make.__annotations__["return"] for asset in ASSETS}
    slots = [slot for slot in store.slots() if store.has(slot.asset)]
    assert {slot.asset for slot in slots} == set(filter(store.has, pipeline.steps))
    assert all(store.read(asset, holds[asset], model) is not None for asset, model in slots)
    assert "A synthetic graph." in api.report(kg, data=stored.root).read_text()


@pytest.mark.parametrize("command", ["predict", "rank", "metrics"])
def test_a_command_answers_as_it_did(stored, command):
    expected = (stored.root / "answers" / f"{command}.tsv").read_text()
    assert stored(command, "stored", "--format", "tsv").stdout == expected


@pytest.mark.slow
def test_a_moved_benchmark_answers_as_it_did_and_trains_nothing(stored, tmp_path):
    answer = stored.copy_to(tmp_path / "moved")("benchmark", "built", "--format", "tsv")
    assert answer.stdout == (stored.root / "answers" / "benchmark.tsv").read_text()
    assert "Training" not in answer.stderr


def test_stored_weights_give_their_stored_scores(stored):
    store = stored.store("stored")
    scores = score_matrix(store.read("trained_model", TrainedModel, "mure"), device="cpu")
    np.testing.assert_allclose(scores, store.read("score_matrix", Matrix, "mure"), atol=1e-5)
