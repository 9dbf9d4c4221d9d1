import numpy as np
import pytest
import torch

from kg_assets.models.scoring import score_matrix
from kg_assets.settings.training import BLOCK_MODELS
from kg_assets_tests.models.graphs import trained_on

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")]


@pytest.mark.parametrize("model", BLOCK_MODELS)
def test_a_model_from_a_gpu_scores_the_same_on_a_cpu_and_is_as_good_as_one_from_a_cpu(splits, model):
    on_gpu, on_cpu = (
        trained_on(splits.known(), splits.pairs("valid"), model, device=device)
        for device in ("cuda:0", "cpu")
    )
    scores = [score_matrix(on_gpu, device=device) for device in ("cuda:0", "cpu")]
    np.testing.assert_allclose(*scores, rtol=1e-2, atol=1e-2)
    assert on_gpu.curve["valid_ap"].max() == pytest.approx(on_cpu.curve["valid_ap"].max(), abs=0.05)
