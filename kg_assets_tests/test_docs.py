"""The README and the docs, followed as they are written."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from kg_assets.settings.kg import KgSettings
from kg_assets.settings.source import Synthetic
from kg_assets.sources.synthetic import synthetic_graph

CHECKOUT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]}
NOT_RUN = {
    "CI itself runs these": r"^make |^source \.venv|^pip install",
    "they serve until stopped, and have tests of their own": r"kg-assets ui|^dagster dev",
    "they download": r"hetionet|openbiolink|--download",
    "they take minutes to hours": r"benchmarks[/.]|KG_ASSETS_REFERENCE_DATA",
}
BRIEF = """
[training]
models = ["distmult"]
overrides.all = { steps = 20, dimension = 8 }
[benchmark.training]
overrides.all = { passes = 2, dimension = 8 }
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text(), flags=re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [line for line in lines if not re.search("|".join(NOT_RUN.values()), line.partition(" #")[0])]


@pytest.mark.parametrize("page", PAGES)
def test_settings_are_valid_and_links_lead_somewhere(page):
    for block in blocks(page, "toml"):
        KgSettings.model_validate({k: v for k, v in tomllib.loads(block).items() if k != "based_on"})
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text()):
        target = PAGES[page].parent / (file or page)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), flags=re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


@pytest.fixture
def desk(demo_copy, reference_data):
    """A folder in which `demo` has been run, with the files that the pages speak of."""
    desk, graph = demo_copy.root.parent, synthetic_graph(Synthetic(drugs=60, diseases=40, proteins=80))
    edges = graph.triples["edges"].sample(fraction=1, shuffle=True, seed=0)
    absent = edges.head(50).with_columns(edges["tail"].tail(50))
    tables = {"edges": edges, "nodes": graph.nodes, "2025": edges, "2020": edges[:-200], "absent": absent}
    for name, table in tables.items():
        table.write_csv(desk / f"{name}.tsv", separator="\t")
    shutil.copytree(reference_data / "openbiolink-sources/sources", desk / "databases")
    (demo_copy.folder.graphs / "mine.toml").write_text(BRIEF)
    (demo_copy.folder.graphs / "umls.toml").write_text(f'based_on = "umls"\n{BRIEF}')
    return desk


# The cluster's page is followed by test_cluster.py.
@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if page != "cluster.md" and (commands(page) or blocks(page, "python"))]
)
def test_a_page_runs_from_top_to_bottom(page, desk, demo_copy):
    environment = demo_copy.environment
    environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
    scripts = {("bash", "-euc"): commands(page), (sys.executable, "-c"): blocks(page, "python")}
    for shell, script in scripts.items():
        words = [*shell, "\n".join(script)]
        done = subprocess.run(words, cwd=desk, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr[-3000:]
