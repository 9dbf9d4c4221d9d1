"""The `[graph]` table: how the rows of a source become a typed graph."""

from typing import Literal

from pydantic import Field

from kg_assets.settings.section import Section


class GraphSettings(Section):
    """Relations are named as the files name them, in any case. Only `target` may also be a new name."""

    target: str = "treats"
    """Empty for a graph that has no drug-disease relation, and so only the all-relation benchmark."""
    relations: tuple[str, ...] = ()
    """Keep only these and the target. Empty keeps every relation."""
    rename: dict[str, str] = Field(default_factory=dict)
    reverse: tuple[str, ...] = ()
    """Relations whose head and tail change places, such as a target that is written disease first."""
    undirected: bool = False
    """Count an edge and its mirror image as one."""
    ends: dict[str, tuple[str, str]] = Field(default_factory=dict)
    """The types of a relation's head and tail, as the files have them."""
    prefixes: dict[str, str] = Field(default_factory=dict)
    """The type of the ids that start with each prefix."""
    rename_types: dict[str, str] = Field(default_factory=dict)
    keep_types: Literal["proteins", "all"] | tuple[str, ...] = "proteins"
    """The types that stay beside drugs, diseases and untyped nodes."""
    keep_edges: tuple[Literal["drug-drug", "disease-disease"], ...] = ()
    """The kinds of edge to keep although the paper drops them."""
    prune: tuple[Literal["unlinked", "untreated"], ...] = ()
    """`unlinked` drops the target edges of a drug or disease that has no other edge. After it,
    `untreated` drops the drugs and diseases that have no target edge."""
