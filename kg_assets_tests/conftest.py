import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of real graphs, which cannot be redistributed with the project."""
    if "KG_ASSETS_REFERENCE_DATA" not in os.environ:
        pytest.skip("KG_ASSETS_REFERENCE_DATA is not set")
    return Path(os.environ["KG_ASSETS_REFERENCE_DATA"]).resolve()
