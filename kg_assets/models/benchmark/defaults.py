"""The settings that a model trains with on all relations, unless the user gives others."""

from dataclasses import asdict, dataclass, replace
from zlib import crc32

import numpy as np

from kg_assets.graph.benchmark.indexed import TrainingGraph
from kg_assets.models.benchmark.trained import BenchmarkParams
from kg_assets.models.defaults import paper_params
from kg_assets.settings.benchmark_training import BenchmarkModelSettings
from kg_assets.settings.training import PAPER_MODELS


@dataclass(frozen=True)
class _Defaults:
    learning_rate: float
    penalty: float
    shared_rate: float = 1.0


_PRODUCT = _Defaults(0.03, 0.04)
_DISTANCE = _Defaults(0.1, 0.001)
_DEFAULTS = {
    "rescal": replace(_PRODUCT, shared_rate=0.1),
    "transe": _DISTANCE,
    "distmult": _PRODUCT,
    "ermlp": replace(_PRODUCT, shared_rate=0.1),
    "transh": _DISTANCE,
    "complex": _PRODUCT,
    "hole": replace(_PRODUCT, shared_rate=0.1),
    "conve": replace(_PRODUCT, shared_rate=0.1),
    "rotate": _DISTANCE,
    "mure": _PRODUCT,
}


def default_params(graph: TrainingGraph, settings: BenchmarkModelSettings) -> BenchmarkParams:
    params = BenchmarkParams(
        **asdict(paper_params(settings.model, seed=crc32(settings.model.encode(), settings.seed)))
    )
    if settings.model in PAPER_MODELS:
        own = _DEFAULTS[settings.model]
        params = replace(
            params,
            recipe="block",
            dimension=128,
            steps=int(np.clip(4e6 / len(graph.triples), 4, 60)),
            learning_rate=own.learning_rate,
            batch_size=512,
            penalty=own.penalty,
            negatives=512,
        )
    given = settings.overrides.given()
    return replace(params, steps=given.pop("passes", params.steps), **given)


def shared_rate(params: BenchmarkParams) -> float:
    return params.learning_rate * _DEFAULTS[params.model].shared_rate
