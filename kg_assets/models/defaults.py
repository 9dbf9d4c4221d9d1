"""The settings that a model starts from, and the ranges that a search draws from."""

from dataclasses import dataclass, replace

from kg_assets.graph.indexed import KnownGraph
from kg_assets.models.trained import Params
from kg_assets.settings.training import PAPER_MODELS, ModelSettings


@dataclass(frozen=True)
class Range:
    """Searched on a log scale."""

    low: float
    high: float


_PENALTIES = dict.fromkeys(PAPER_MODELS, 0.3) | dict.fromkeys(
    ("rescal", "distmult", "complex", "hole", "conve"), 1.0
)
_PAPER_RATES = {
    "distmult": Range(0.0001, 0.1),
    "transh": Range(0.0001, 0.1),
    "complex": Range(0.0001, 1),
    "hole": Range(0.0001, 1),
}


def default_params(graph: KnownGraph, settings: ModelSettings) -> Params:
    """The defaults for this graph, under the user's overrides."""
    params = Params(
        model=settings.model,
        recipe=settings.recipe,
        seed=settings.seed,
        dimension=256 if settings.model in PAPER_MODELS else 64,
        steps=500,
        learning_rate=0.001 if settings.model == "ermlp" else 0.05,
        batch_size=512,
    )
    if settings.recipe == "block":
        params = _for_blocks(params, graph)
    return replace(params, **settings.overrides.given())


def _for_blocks(params: Params, graph: KnownGraph) -> Params:
    return replace(
        params,
        dimension=32 if params.model == "ermlp" else 64,
        steps=300,
        learning_rate=0.03,
        batch_size=256,
        penalty=_PENALTIES[params.model],
        side_weight=0.3,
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
