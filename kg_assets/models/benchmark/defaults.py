"""The settings that a model trains with on all relations, unless the user gives others."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from zlib import crc32

import numpy as np

from kg_assets.graph.benchmark.indexed import TrainingGraph
from kg_assets.models.benchmark.questions import answers_per_bundle
from kg_assets.models.benchmark.trained import BenchmarkParams
from kg_assets.models.defaults import paper_params
from kg_assets.settings.benchmark.training import BenchmarkModelSettings
from kg_assets.settings.training import BLOCK_MODELS

_SMALL_GRAPH = 20_000
_LARGE_GRAPH = 300_000
_ANSWERS_FOR_MOST = 11


@dataclass(frozen=True)
class _Defaults:
    learning_rate: float
    penalty: float
    """For a sparse graph."""
    relation_rate: Callable[[int], float] = lambda dimension: 1
    layer_rate: Callable[[int], float] = lambda dimension: 1
    """Against the nodes' rate. Weights that mix the dimensions must move more slowly the more there are."""
    widest: int = 256
    negatives: int = 2048


_PRODUCT = _Defaults(learning_rate=0.025, penalty=0.22)
_TRANSLATION = _Defaults(learning_rate=0.5, penalty=0.012)
_DEFAULTS = {
    "rescal": replace(_PRODUCT, relation_rate=lambda d: 6 / d, widest=64),
    "transe": _TRANSLATION,
    "distmult": _PRODUCT,
    "ermlp": replace(_PRODUCT, penalty=0.03, layer_rate=lambda d: 12 / d, widest=64, negatives=512),
    "transh": replace(_TRANSLATION, negatives=1024),
    "complex": _PRODUCT,
    "hole": replace(_PRODUCT, relation_rate=lambda d: 30 / d),
    "conve": replace(
        _PRODUCT, penalty=0.05, relation_rate=lambda d: 5, layer_rate=lambda d: 1 / d, widest=64
    ),
    "rotate": _Defaults(learning_rate=0.17, penalty=0.0075),
    "mure": _Defaults(learning_rate=0.05, penalty=0.25),
}


def default_params(graph: TrainingGraph, settings: BenchmarkModelSettings) -> BenchmarkParams:
    """The defaults for this graph, under the user's overrides."""
    paper = paper_params(settings.model, seed=crc32(settings.model.encode(), settings.seed))
    params = BenchmarkParams(**asdict(paper))
    if settings.model in BLOCK_MODELS:
        params = _for_blocks(params, graph)
    given = settings.overrides.given()
    return replace(params, steps=given.pop("passes", params.steps), **given)


def _for_blocks(params: BenchmarkParams, graph: TrainingGraph) -> BenchmarkParams:
    edges, nodes = len(graph.triples), len(graph.nodes)
    own = _DEFAULTS[params.model]
    # The penalty counts once for each edge, and a node with many edges needs less of it on each.
    penalty = own.penalty * float(np.clip((10 * nodes / edges) ** 1.5, 0.16, 1))
    return replace(
        params,
        recipe="block",
        dimension=min(256 if edges < _SMALL_GRAPH else 128, own.widest),
        steps=max(3, round(2000 / edges**0.37)),
        learning_rate=own.learning_rate,
        batch_size=512,
        penalty=float(f"{penalty:.3g}"),
        negatives=own.negatives if edges < _LARGE_GRAPH else _fewer_negatives(own.negatives, graph),
    )


def _fewer_negatives(most: int, graph: TrainingGraph) -> int:
    """In proportion to the answers that share a row of scores, so that each edge costs a pass the same."""
    share = answers_per_bundle(graph.triples, nodes=len(graph.nodes)) / _ANSWERS_FOR_MOST
    return 16 * round(most * share / 16)


def relation_rate(params: BenchmarkParams, edges_per_relation: float) -> float:
    """A relation with many edges has many steps to settle in, and smaller ones disturb its nodes less."""
    calm = float(np.clip((400 / edges_per_relation) ** 0.5, 0.2, 1))
    return params.learning_rate * calm * _DEFAULTS[params.model].relation_rate(params.dimension)


def layer_rate(params: BenchmarkParams) -> float:
    return params.learning_rate * _DEFAULTS[params.model].layer_rate(params.dimension)
