"""An asset's value as files: tables and scores as Parquet, weights as safetensors, the rest as JSON."""

import dataclasses
import io
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar, cast, get_type_hints

import numpy as np
import polars as pl
import safetensors.numpy
from pydantic import TypeAdapter

from kg_assets.scores import Matrices, Matrix, OnDemand, Tensors
from kg_assets.store.shelf import NOTES

T = TypeVar("T")

_FIELDS = "fields.json"
_TABLE = "table.parquet"
_SCORES = "scores.parquet"


def encode(value: Any) -> Iterator[tuple[str, bytes]]:
    """The files of a table, a matrix or a dataclass, made one at a time so that only one is in memory.

    A field with `compare=False` is a note on how the value came about. A change to it outdates nothing.
    """
    if isinstance(value, pl.DataFrame):
        yield _TABLE, _table_bytes(value)
        return
    if isinstance(value, np.ndarray):
        yield _SCORES, _matrix_bytes(value)
        return
    plain: dict[str, Any] = {}
    noted = [field.name for field in dataclasses.fields(value) if not field.compare]
    for name, kind in _field_types(type(value)).items():
        field = getattr(value, name)
        if kind is pl.DataFrame:
            yield f"{name}.parquet", _table_bytes(field)
        elif kind == Tensors:
            yield f"{name}.safetensors", safetensors.numpy.save(field)
        elif kind == Matrix:
            yield f"{name}.parquet", _matrix_bytes(field)
        elif kind == Matrices:
            plain[name] = list(field)
            for key in field:
                yield f"{name}.{key}.parquet", _matrix_bytes(field[key])
        else:
            plain[name] = TypeAdapter(kind).dump_python(field, mode="json")
    if noted:
        yield NOTES, json.dumps({name: plain.pop(name) for name in noted}, indent=1).encode()
    yield _FIELDS, json.dumps(plain, indent=1).encode()


def decode(holds: type[T], files: Mapping[str, bytes]) -> T:
    if holds is pl.DataFrame:
        return cast(T, pl.read_parquet(files[_TABLE]))
    if holds == Matrix:
        return cast(T, _read_matrix(files[_SCORES]))
    plain = json.loads(files[_FIELDS]) | json.loads(files.get(NOTES, b"{}"))

    def matrix_reader(name: str) -> Callable[[str], Matrix]:
        return lambda key: _read_matrix(files[f"{name}.{key}.parquet"])

    def field(name: str, kind: Any) -> Any:
        if kind is pl.DataFrame:
            return pl.read_parquet(files[f"{name}.parquet"])
        if kind == Tensors:
            return safetensors.numpy.load(files[f"{name}.safetensors"])
        if kind == Matrix:
            return _read_matrix(files[f"{name}.parquet"])
        if kind == Matrices:
            return OnDemand(plain[name], matrix_reader(name))
        return TypeAdapter(kind).validate_python(plain[name])

    return holds(**{name: field(name, kind) for name, kind in _field_types(holds).items()})


def _field_types(holds: type[Any]) -> dict[str, Any]:
    hints = get_type_hints(holds)
    return {field.name: hints[field.name] for field in dataclasses.fields(holds)}


def _table_bytes(table: pl.DataFrame) -> bytes:
    # Outputs are versioned by their bytes, which must not depend on how the table is chunked in memory.
    buffer = io.BytesIO()
    table.rechunk().write_parquet(buffer, compression="lz4", statistics=False, row_group_size=2**20)
    return buffer.getvalue()


def _matrix_bytes(matrix: Matrix) -> bytes:
    """One `score` column, row after row, with the shape in the file's metadata."""
    # PyArrow, unlike Polars, can be told not to look for a dictionary, which takes longer than the write.
    import pyarrow as pa
    import pyarrow.parquet as pq

    scores = np.ascontiguousarray(matrix, dtype=np.float32).ravel()
    column = pa.Array.from_buffers(pa.float32(), len(scores), [None, pa.py_buffer(scores)])
    schema = pa.schema([pa.field("score", pa.float32(), nullable=False)], {"shape": json.dumps(matrix.shape)})
    buffer = io.BytesIO()
    table = pa.Table.from_arrays([column], schema=schema)
    pq.write_table(table, buffer, compression="lz4", use_dictionary=False, write_statistics=False)
    return buffer.getvalue()


def _read_matrix(content: bytes) -> Matrix:
    shape = json.loads(pl.read_parquet_metadata(io.BytesIO(content))["shape"])
    return pl.read_parquet(content)["score"].to_numpy().reshape(shape)
