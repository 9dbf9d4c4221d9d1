import polars as pl
import pytest

from kg_assets.errors import UserError
from kg_assets.graph.normalize import normalize
from kg_assets.graph.typed import RawGraph
from kg_assets.settings.graph import GraphSettings
from kg_assets.store.history import earlier_versions, keep


def graph(*diseases):
    edges = pl.DataFrame({"head": "drug", "relation": "treats", "tail": diseases})
    return normalize(RawGraph({"edges": edges}), GraphSettings())


def rows(mark):
    return pl.DataFrame({"mark": [mark]})


def marks(folder, now):
    return [version.rows.item() for version in earlier_versions(folder, now)]


def test_other_predictions_from_the_same_edges_are_kept_but_are_no_earlier_version(tmp_path):
    for mark in (1, 1, 2):
        keep(tmp_path, graph("a", "b"), rows(mark))
    assert len(list(tmp_path.iterdir())) == 2
    assert marks(tmp_path, graph("b", "a")) == []
    assert marks(tmp_path, graph("a", "c")) == [2]


def test_a_source_that_goes_back_is_compared_with_what_it_was_last(tmp_path):
    for mark, disease in enumerate("abca"):
        keep(tmp_path, graph(disease), rows(mark))
    assert marks(tmp_path, graph("a")) == [1, 2]
    assert marks(tmp_path, graph("b")) == [2, 3]


def test_a_damaged_file_is_named(tmp_path):
    keep(tmp_path, graph("a"), rows(1))
    next(tmp_path.iterdir()).write_bytes(b"damaged")
    with pytest.raises(UserError, match=r"parquet is damaged"):
        earlier_versions(tmp_path, graph("b"))
