import os
import threading
from pathlib import Path

import pytest
from hypothesis import settings

from kg_assets_tests.command import QUICK_MODELS, Command
from kg_assets_tests.publisher import Publisher

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of real graphs, which cannot be redistributed with the project."""
    if "KG_ASSETS_REFERENCE_DATA" not in os.environ:
        pytest.skip("KG_ASSETS_REFERENCE_DATA is not set")
    return Path(os.environ["KG_ASSETS_REFERENCE_DATA"]).resolve()


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    """A finished three-model run of `demo`. Tests that change it take `demo_copy`."""
    command = Command(tmp_path_factory.mktemp("demo") / "data")
    command("run", *(f"--model={model}" for model in QUICK_MODELS))
    return command


@pytest.fixture
def demo_copy(demo_run, tmp_path):
    return demo_run.copy_to(tmp_path / "data")


@pytest.fixture
def publisher():
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
