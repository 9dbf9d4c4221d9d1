from dataclasses import dataclass, field

import numpy as np
import polars as pl
from polars.testing import assert_frame_equal

from kg_assets.scores import Matrices, Matrix, Tensors
from kg_assets.store.codec import decode, encode


@dataclass(frozen=True)
class Everything:
    table: pl.DataFrame
    matrix: Matrix
    matrices: Matrices
    weights: Tensors
    plain: dict[str, list[int]]
    note: str = field(compare=False)


def test_every_kind_of_field_comes_back_as_it_went_in():
    matrix = np.float32([[1, -np.inf, 3], [4, 5, 6]])
    table = pl.DataFrame({"id": ["nan", "001"]})
    value = Everything(table, matrix, {"a.b": matrix.T}, {"w": np.arange(3)}, {"k": [1]}, "why")
    files = dict(encode(value))
    found = decode(Everything, files)
    assert {name.rpartition(".")[2] for name in files} == {"parquet", "safetensors", "json"}
    assert_frame_equal(found.table, table)
    assert (found.matrix.tolist(), found.matrices["a.b"].tolist()) == (matrix.tolist(), matrix.T.tolist())
    assert (found.weights["w"].tolist(), found.plain, found.note) == ([0, 1, 2], {"k": [1]}, "why")


def test_a_tables_bytes_do_not_depend_on_its_chunks():
    table = pl.DataFrame({"x": range(5000), "y": ["a", "b"] * 2500})
    assert dict(encode(pl.concat([table[:7], table[7:]], rechunk=False))) == dict(encode(table))
