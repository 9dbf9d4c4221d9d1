import shutil

import pytest

from kg_assets.folder import DataFolder
from kg_assets_tests.own_graph import add_own_graph, make


@pytest.fixture(scope="package", autouse=True)
def _own_dagster_home():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DAGSTER_HOME", raising=False)
        yield


@pytest.fixture(scope="package")
def _made(tmp_path_factory, _own_dagster_home):
    folder = DataFolder(tmp_path_factory.mktemp("own") / "data")
    add_own_graph(folder)
    make(folder)
    saved = shutil.copytree(folder.root, folder.root.with_name("saved"))
    return folder, saved


@pytest.fixture
def folder(_made):
    """A data folder in which the graph `own` has been made as far as its metrics."""
    folder, saved = _made
    shutil.rmtree(folder.root)
    shutil.copytree(saved, folder.root)
    return folder
