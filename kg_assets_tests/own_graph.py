"""A user's own small graph on disk, and the pipeline run on it inside the test's process."""

from kg_assets.defs import launch
from kg_assets.settings.source import Synthetic
from kg_assets.sources.registry import save_settings
from kg_assets.sources.synthetic import synthetic_graph
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import PHASES, pipeline_of
from kg_assets.store.plan import Goal

BRIEF_TRAINING = '[training]\nmodels = ["distmult", "mure"]\noverrides.all = { steps = 20, dimension = 8 }\n'


def edges_text(seed=0):
    edges = synthetic_graph(Synthetic(drugs=60, diseases=40, proteins=80, seed=seed)).triples["edges"]
    return edges.write_csv(separator="\t", include_header=False)


def add_own_graph(folder, name="own", *, source=None, more=""):
    """Returns the path of its edge file."""
    path = folder.graphs / f"{name}.tsv"
    folder.graphs.mkdir(parents=True, exist_ok=True)
    path.write_text(edges_text())
    save_settings(folder, name, f"source.edges = {source or repr(path.name)}\n{more}\n{BRIEF_TRAINING}")
    return path


def make(folder, name="own", assets=("metrics",)):
    """Make what is out of date, and return what that was."""
    made = []
    for phase in PHASES:
        for model, todo in (
            Goal(assets).work(GraphStore.open(folder, name, pipeline_of(assets[0])), phase).items()
        ):
            launch.materialize(folder, name, todo, model=model)
            made += [f"{asset}/{model}" if model else asset for asset in todo]
    return made
