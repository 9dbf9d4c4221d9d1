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
    """Over `paper` candidates."""
    reason: str


@dataclass(frozen=True)
class Network:
    """One rectified hidden layer beside a direct linear path.

    Its inputs are asinh(evidence / knees), then the drug's traits, then the disease's.
    """

    knees: list[float]
    hidden: list[list[float]]
    """shape: (units, inputs)"""
    hidden_bias: list[float]
    output: list[float]
    direct: list[float]
    bias: float


@dataclass(frozen=True)
class Stack:
    treated: Network
    """For the pairs whose drug and disease both have a target edge."""
    untreated: Network
    """For the other pairs."""
    drug_discount: float
    """The log of how much less often an untreated drug gains an edge than one whose edges were all hidden."""
    disease_discount: float


@dataclass(frozen=True)
class AutoRecipe:
    members: tuple[Member, ...]
    """Every ranker that was considered, heaviest first."""
    stack: Stack
