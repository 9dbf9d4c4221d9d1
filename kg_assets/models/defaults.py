"""The settings that a model starts from, and the ranges that a search draws from."""

from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np

from kg_assets.graph.indexed import KnownGraph
from kg_assets.models.trained import Params
from kg_assets.settings.training import PAPER_MODELS, ModelSettings


@dataclass(frozen=True)
class Range:
    """Searched on a log scale."""

    low: float
    high: float


@dataclass(frozen=True)
class _BlockDefaults:
    learning_rate: float
    penalty: float
    """For a graph with one target edge for each drug or disease that has any."""
    widest: int = 192


_PRODUCT = _BlockDefaults(learning_rate=0.015, penalty=0.85)
_DISTANCE = _BlockDefaults(learning_rate=0.15, penalty=0.03)
_BLOCK_DEFAULTS = {
    "rescal": _PRODUCT,
    "transe": _DISTANCE,
    "distmult": _PRODUCT,
    "ermlp": _BlockDefaults(learning_rate=0.06, penalty=0.55, widest=96),
    "transh": _DISTANCE,
    "complex": _PRODUCT,
    "hole": _PRODUCT,
    "conve": _PRODUCT,
    "rotate": _DISTANCE,
    "mure": _BlockDefaults(learning_rate=0.02, penalty=0.8),
}
_PAPER_RATES = {
    "distmult": Range(0.0001, 0.1),
    "transh": Range(0.0001, 0.1),
    "complex": Range(0.0001, 1),
    "hole": Range(0.0001, 1),
}


def default_params(graph: KnownGraph, settings: ModelSettings) -> Params:
    """The defaults for this graph, under the user's overrides."""
    # Models that drew the same first weights and batches would add less to an ensemble.
    params = paper_params(settings.model, seed=crc32(settings.model.encode(), settings.seed))
    if settings.recipe == "block":
        params = _for_blocks(params, graph)
    return replace(params, **settings.overrides.given())


def paper_params(model: str, *, seed: int) -> Params:
    """A point inside the paper's search space. Models outside the ten are smaller, as some grow cubically."""
    return Params(
        model=model,
        recipe="paper",
        seed=seed,
        dimension=256 if model in PAPER_MODELS else 64,
        steps=500,
        learning_rate=0.001 if model == "ermlp" else 0.05,
        batch_size=512,
    )


def _for_blocks(params: Params, graph: KnownGraph) -> Params:
    own = _BLOCK_DEFAULTS[params.model]
    pairs = graph.pairs
    edges_per_node = len(pairs) / max(1, len(np.unique(pairs[:, 0])) + len(np.unique(pairs[:, 1])))
    # The noise in a matrix of edges, which the penalty must outweigh, grows as the root of its degrees.
    penalty = own.penalty * float(np.clip(edges_per_node, 1, 16)) ** 0.5
    dimension = 64 * max(1, round(len(pairs) ** 0.5 / 64))
    return replace(
        params,
        recipe="block",
        dimension=min(dimension, own.widest),
        steps=300 if graph.n_drugs * graph.n_diseases < 10**7 else 600,
        learning_rate=own.learning_rate,
        batch_size=256,
        penalty=float(f"{penalty:.3g}"),
        side_weight=0.5,
    )


def search_space(defaults: Params, settings: ModelSettings) -> dict[str, Range | tuple[int, ...]]:
    """The values to try for each setting that the user has not fixed. They include the defaults."""
    space: dict[str, Range | tuple[int, ...]]
    if defaults.recipe == "paper":
        space = {
            "batch_size": (128, 256, 512, 1024, 2048),
            "learning_rate": _PAPER_RATES.get(defaults.model, Range(0.001, 0.1)),
        }
    else:
        space = {
            "dimension": (defaults.dimension // 2, defaults.dimension, defaults.dimension * 2),
            "learning_rate": Range(defaults.learning_rate / 3, defaults.learning_rate * 3),
            "penalty": Range(defaults.penalty / 3, defaults.penalty * 3),
            "side_weight": Range(defaults.side_weight / 10, defaults.side_weight * 10),
        }
    return {name: values for name, values in space.items() if name not in settings.overrides.given()}
