"""What `ensemble-auto` chose for a graph, and why."""

from dataclasses import dataclass

STACK = "graph-stack"
"""The member that is not an embedding model."""


@dataclass(frozen=True)
class Member:
    name: str
    weight: float
    """The weights are not negative and add up to 1."""
    validation_ap: float
    reason: str


@dataclass(frozen=True)
class AutoRecipe:
    members: tuple[Member, ...]
    """Every ranker that was considered, heaviest first."""
