"""Find a table's header, if it has one, and the column of each field."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TypeAlias

from kg_assets.settings.file import Column, File

Naming: TypeAlias = dict[str, tuple[str, ...]]
"""One convention for a header: each field's names, best first, in lower-case letters and digits."""


@dataclass(frozen=True)
class TableKind:
    required: tuple[str, ...]
    namings: tuple[Naming, ...]
    ordered: bool
    """Whether a file with no header can be taken to hold the required fields, in order."""
    expected: str
    """What such a table needs, for messages."""


@dataclass(frozen=True)
class Layout:
    skip: int
    """How many rows come before the data."""
    width: int
    header: list[str]
    """Empty if there is none."""
    fields: dict[str, tuple[int, ...]]
    where: dict[int, str]

    @property
    def positions(self) -> list[int]:
        """The columns to read, counted from 0."""
        return sorted({*self.where, *(position for parts in self.fields.values() for position in parts)})


def _edge_naming(head: str, tail: str) -> Naming:
    relations = "relation relationship predicate metaedge relationtype relationshiptype edgetype relationname"
    naming = {"relation": (*relations.split(), "rel", "edge", "interaction", "type", "label", "r", "p")}
    for end, word in (("head", head), ("tail", tail)):
        naming[end] = tuple(word + ending for ending in ("index", "id", "", "node", "entity", "name"))
        naming[f"{end}_type"] = tuple(word + ending for ending in ("type", "kind", "category"))
        naming[f"{end}_name"] = (f"{word}name",)
    return naming


_END_WORDS = (
    "head-tail subject-object source-target from-to start-end src-dst node1-node2 entity1-entity2 "
    "x-y h-t s-o drug-disease"
)

EDGES = TableKind(
    required=("head", "relation", "tail"),
    namings=tuple(_edge_naming(*words.split("-")) for words in _END_WORDS.split()),
    ordered=True,
    expected="the three columns head, relation and tail",
)
NODES = TableKind(
    required=("id",),
    namings=(
        {
            "id": ("id", "nodeindex", "nodeid", "identifier", "entityid", "curie", "node", "entity"),
            "name": ("name", "nodename", "entityname", "label", "symbol"),
            "type": ("type", "kind", "nodetype", "entitytype", "category"),
        },
    ),
    ordered=False,
    expected="a header row with id, and with name, type or both",
)
PAIRS = TableKind(
    required=("drug", "disease"),
    namings=(
        {"drug": ("drugid", "drug", "compoundid", "compound"), "disease": ("diseaseid", "disease")},
        *({"drug": naming["head"], "disease": naming["tail"]} for naming in EDGES.namings),
    ),
    ordered=True,
    expected="the two columns drug and disease",
)


def find_layout(top: list[list[str]], kind: TableKind, file: File) -> Layout | None:
    """The layout of a table that starts with these rows, or None if it is not of this kind."""
    filled = [number for number, row in enumerate(top) if any(cell.strip() for cell in row)]
    # Titles and comments may stand above the table.
    rows = [n for n in filled if sum(bool(cell.strip()) for cell in top[n]) > 1]
    first = next((n for n in rows if not top[n][0].startswith("# ")), None)
    if first is None:
        return None
    given: dict[str, tuple[Column, ...]] = {
        field: columns if isinstance(columns, tuple) else (columns,)
        for field, columns in file.columns
        if columns is not None
    }
    where: dict[Column, str] = {int(k) if k.isdecimal() else k: value for k, value in file.where.items()}
    named = {plain_name(c) for columns in (*given.values(), where) for c in columns if isinstance(c, str)}

    def laid_out(number: int, usual: dict[str, int], *, header: bool) -> Layout | None:
        names = [plain_name(cell) for cell in top[number]]
        width = (
            len(names) if header else Counter(len(top[n]) for n in rows if n >= number).most_common(1)[0][0]
        )

        def position(column: Column) -> int:
            if isinstance(column, int):
                return column - 1
            return names.index(plain_name(column))

        fields: dict[str, tuple[int, ...]] = {field: (found,) for field, found in usual.items()}
        fields |= {field: tuple(map(position, columns)) for field, columns in given.items()}
        filters = {position(column): value for column, value in where.items()}
        layout = Layout(number + header, width, top[number] if header else [], fields, filters)
        complete = fields.keys() >= set(kind.required) and len(fields) > 1
        return layout if complete and layout.positions[-1] < width else None

    for number in rows if file.header is not False else []:
        names = [plain_name(cell) for cell in top[number]]
        usual = _usual_columns(names, kind, is_first=number == first)
        is_header = named <= set(names) if named else usual.keys() >= set(kind.required)
        if is_header and (layout := laid_out(number, usual, header=True)):
            return layout
    in_order = {field: position for position, field in enumerate(kind.required)} if kind.ordered else {}
    return None if named else laid_out(first, in_order, header=bool(file.header))


def _usual_columns(names: list[str], kind: TableKind, *, is_first: bool) -> dict[str, int]:
    """The fields that this row names, by the convention that fits it best."""
    matches = [
        {
            field: names.index(name)
            for field, choices in naming.items()
            if (name := next((choice for choice in choices if choice in names), None))
        }
        for naming in kind.namings
    ]
    best = max(matches, key=lambda match: len(match.keys() & kind.required))
    # Of three columns, the relation and one end are enough to tell a header, and to place the other end.
    if is_first and "relation" in best and len(names) == 3 and len(best) == 2:
        (position,) = {0, 1, 2} - set(best.values())
        return dict.fromkeys(kind.required, position) | best
    return best


def plain_name(name: str) -> str:
    """A heading without what does not matter in it: case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.lower())
