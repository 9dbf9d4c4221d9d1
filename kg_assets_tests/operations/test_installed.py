"""kg-assets as a stranger installs it: in a clean environment, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from kg_assets_tests.operations.watching import free_port, is_listening, service, wait_until

pytestmark = pytest.mark.wheel

CHECKOUT = Path(__file__).parents[2]
CLEAN = {
    key: value for key, value in os.environ.items() if not key.startswith(("KG_ASSETS", "DAGSTER", "PYTHON"))
}


def call(*words, cwd):
    done = subprocess.run(
        list(map(str, words)), cwd=cwd, env=CLEAN, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def origins(tmp_path_factory):
    """A wheel, and the URL of a git repository, of the checkout as it is now."""
    source = tmp_path_factory.mktemp("source")
    shutil.copytree(
        CHECKOUT / "kg_assets", source / "kg_assets", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(CHECKOUT / name, source)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init"], ["add", "."], ["commit", "--message", "kg-assets"]):
        call(*git, *words, cwd=source)
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", ".", cwd=source)
    return {"wheel": next(source.glob("dist/*.whl")), "git": f"git+{source.as_uri()}"}


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    venv = tmp_path_factory.mktemp("venv")
    call(sys.executable, "-m", "venv", venv, cwd=venv)
    return venv / "bin"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_runs_the_demo_to_its_report_and_opens_the_ui(origins, programs, origin, tmp_path):
    pip, command = programs / "pip", programs / "kg-assets"
    call(pip, "uninstall", "--yes", "kg-assets", cwd=tmp_path)
    call(
        pip,
        "install",
        "--no-compile",
        "--constraint",
        CHECKOUT / "constraints.txt",
        origins[origin],
        cwd=tmp_path,
    )
    # Modules that only some commands import must have their libraries too.
    every_module = (
        "import importlib, pkgutil, kg_assets\n"
        "for module in pkgutil.walk_packages(kg_assets.__path__, 'kg_assets.'):\n"
        "    if not module.name.endswith(('__main__', 'celery_worker')):\n"
        "        importlib.import_module(module.name)\n"
        "print(kg_assets.__file__)"
    )
    assert Path(call(programs / "python", "-c", every_module, cwd=tmp_path)).is_relative_to(programs.parent)

    assert "ensemble-auto" in call(command, "run", cwd=tmp_path)
    assert "Dragon" in Path(call(command, "report", "demo", cwd=tmp_path).strip()).read_text()

    port = free_port()
    with service([command, "ui", "--port", port], tmp_path / "log", cwd=tmp_path, env=CLEAN):
        wait_until(lambda: is_listening(port), "the UI is up")
        query = {"query": "{ assetNodes { assetKey { path } } }"}
        nodes = requests.post(f"http://127.0.0.1:{port}/graphql", json=query, timeout=60).json()["data"]
        assert {"assetKey": {"path": ["report"]}} in nodes["assetNodes"]
        assert "Dagster" in requests.get(f"http://127.0.0.1:{port}", timeout=60).text
