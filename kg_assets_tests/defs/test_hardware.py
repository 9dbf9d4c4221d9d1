from types import SimpleNamespace

import pytest

from kg_assets.defs import hardware
from kg_assets.defs.resources import Compute


@pytest.fixture
def two_gpus(monkeypatch, tmp_path):
    monkeypatch.delenv("KG_ASSETS_DEVICE", raising=False)
    monkeypatch.setattr(hardware, "gpu_count", lambda: 2)
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


@pytest.mark.usefixtures("two_gpus")
def test_models_that_train_side_by_side_get_different_gpus():
    assert hardware.training_slots() == 2
    with Compute().claim() as first:
        with Compute().claim() as second:
            pass
        with Compute().claim() as third, Compute(device="cpu").claim() as fourth:
            assert [first, second, third, fourth] == ["cuda:0", "cuda:1", "cuda:1", "cpu"]


def test_a_large_graph_trains_only_as_many_models_at_once_as_fit_in_memory(monkeypatch):
    monkeypatch.setattr(hardware, "training_slots", lambda: 8)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=8 * 10**9))
    assert [hardware.models_at_once(size) for size in (2 * 10**6, 2720 * 10**6, 2 * 10**10)] == [8, 2, 1]
