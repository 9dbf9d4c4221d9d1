import pytest
import torch

from kg_assets.models.device import use_device
from kg_assets_tests.models.graphs import synthetic_splits


@pytest.fixture(scope="package", autouse=True)
def _one_thread():
    before = torch.get_num_threads()
    use_device("cpu", 1)
    yield
    use_device("cpu", before)


@pytest.fixture(scope="package")
def splits():
    return synthetic_splits()


@pytest.fixture(scope="package")
def tiny():
    return synthetic_splits(drugs=24, diseases=20, proteins=20)
