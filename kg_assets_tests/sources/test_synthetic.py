import numpy as np
import polars as pl
import pytest

from kg_assets.graph.normalize import normalize
from kg_assets.settings.graph import GraphSettings
from kg_assets.settings.source import Synthetic
from kg_assets.sources.synthetic import synthetic_graph
from kg_assets_tests.graph.cases import contents


def generated(**sizes):
    return normalize(synthetic_graph(Synthetic(**sizes)), GraphSettings())


def test_the_seed_decides_the_graph():
    assert contents(generated(seed=1)) == contents(generated(seed=1)) != contents(generated(seed=2))


@pytest.mark.parametrize("sizes", [(20, 20, 20), (150, 80, 600), (800, 1700, 2000)])
def test_every_node_asked_for_is_there_with_a_name_of_its_own(sizes):
    graph = generated(**dict(zip(("drugs", "diseases", "proteins"), sizes, strict=True)))
    assert tuple(graph.node_counts()["named"]) == sizes
    assert graph.nodes["name"].n_unique() == sum(sizes)
    assert graph.dropped == {}


def test_degrees_are_skewed_and_some_drugs_and_diseases_have_no_treatment():
    graph = generated()
    treats = graph.edges.filter(relation="treats")
    degrees = treats["tail"].unique_counts()
    assert degrees.max() > 2 * degrees.median()
    assert treats["head"].n_unique() < graph.n_drugs
    assert treats["tail"].n_unique() < graph.n_diseases
    assert len(graph.annotations) > 0


def test_a_drug_and_a_disease_that_share_a_protein_are_far_likelier_to_be_a_pair():
    graph = generated()
    linked = np.zeros((len(graph.nodes),) * 2)
    linked[
        tuple(graph.edges.filter(pl.col("relation") != "interacts").select("head", "tail").to_numpy().T)
    ] = 1
    drugs, diseases, proteins = slice(150), slice(150, 230), slice(230, None)
    share = linked[drugs, proteins] @ linked[diseases, proteins].T > 0
    assert linked[drugs, diseases][share].mean() > 5 * linked[drugs, diseases][~share].mean()
