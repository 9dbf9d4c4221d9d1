"""The terms in which a database is declared. Every pattern must match a whole cell."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Quality: TypeAlias = Literal["none", "low", "medium", "high"]


@dataclass(frozen=True)
class Column:
    names: tuple[str, ...]
    """What headers have called it. Case and punctuation do not matter."""
    shape: str = ".*"
    position: int = 0
    """Counted from 1, for a file with no header."""
    is_id: bool = False
    """A few stray ids do not refuse the file: they are reported as unmapped."""
    optional: bool = False


@dataclass(frozen=True)
class Table:
    columns: Mapping[str, Column]
    widths: tuple[int, ...] = ()
    """How many columns a file with no header may have. Empty if it must have a header."""
    separators: str = "\t"
    comment: str = "#"
    optional: bool = False
    """Whether a dump may lack this table."""
    is_map: bool = False
    """Whether it maps the ids of other files, and so cannot be without rows as a table of edges can."""


@dataclass(frozen=True)
class Dump:
    """A PostgreSQL dump, of which these tables are read."""

    tables: Mapping[str, Table]


@dataclass(frozen=True)
class Ontology:
    """An OBO file, read as a table of `term`, `tag` and `value`."""

    prefix: str


@dataclass(frozen=True)
class Database:
    holds: str
    url: str
    layout: Table | Dump | Ontology

    @property
    def file_name(self) -> str:
        return self.url.rpartition("/")[2]


@dataclass(frozen=True)
class Rows:
    table: str
    """The name of a file, or `file.table` in a dump."""
    where: Mapping[str, str] = field(default_factory=dict)
    unless: Mapping[str, str] = field(default_factory=dict)

    @property
    def file(self) -> str:
        return self.table.partition(".")[0]


@dataclass(frozen=True)
class Lookup:
    """Rows that translate ids. A cell may hold a list, and every combination counts."""

    rows: Rows
    key: str
    value: str
    keeps_others: bool = False
    """Whether an id that is not listed stays as it is."""


@dataclass(frozen=True)
class Rewrite:
    pattern: str
    replacement: str


@dataclass(frozen=True)
class IdKind:
    """How one kind of id in a file becomes the CURIE of a node."""

    name: str
    node_type: str
    steps: tuple[Lookup | Rewrite, ...] = ()

    @property
    def files(self) -> set[str]:
        return {step.rows.file for step in self.steps if isinstance(step, Lookup)}


@dataclass(frozen=True)
class End:
    column: str | tuple[str, ...]
    """Of several columns, the cells that are filled are joined by colons."""
    kind: IdKind


@dataclass(frozen=True)
class Number:
    """A score that must be above the level's cut-off."""

    column: str
    cutoffs: Mapping[Quality, float]


@dataclass(frozen=True)
class Grade:
    """A score in words. High quality drops the `weak` ones."""

    column: str
    weak: tuple[str, ...]
    strong: tuple[str, ...]
    """Each list runs from worst to best. A word in neither ranks between the two."""


@dataclass(frozen=True)
class Link:
    """The edges of one relation from one source, or its true negatives."""

    relation: str
    source: str
    rows: Rows
    head: End
    tail: End
    score: Number | Grade | None = None
    negative: bool = False

    @property
    def files(self) -> set[str]:
        return {self.rows.file} | self.head.kind.files | self.tail.kind.files


@dataclass(frozen=True)
class Naming:
    """Names for nodes. They are taken only from files that the chosen edges need anyway."""

    rows: Rows
    node: End
    column: str = "name"

    @property
    def files(self) -> set[str]:
        return {self.rows.file} | self.node.kind.files
