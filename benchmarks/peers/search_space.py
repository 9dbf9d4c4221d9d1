"""Where the search for the peers' settings starts, and the changes that it tries, in order."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from benchmarks.peers.jobs import Job, Peer, Recipe, Task

Move: TypeAlias = Callable[[Recipe], Recipe]

_HETIONET = Recipe(dimension=128, anneal=True, learning_rate=0.05, penalty=0.03)
_PRODUCT = Recipe(
    dimension=64,
    loss="bcewithlogits",
    learning_rate=0.02,
    halving_seconds=10,
    negatives=4,
    penalty=2.0,
    target_copies=3,
)
_DISTANCE = replace(_PRODUCT, loss="nssa", margin=3.0, penalty=0.2, typed_negatives=True)
_UNIT_LENGTH = replace(_PRODUCT, loss="marginranking", margin=1.0, penalty=0.0, typed_negatives=True)

STARTS: dict[Task, dict[tuple[Peer, str], Recipe]] = {
    "hetionet": {
        ("pykeen", "complex"): replace(_HETIONET, learning_rate=0.03, penalty=0.3),
        ("pykeen", "transe"): _HETIONET,
        ("pykeen", "rotate"): _HETIONET,
    },
    "openbiolink": {
        **{("pykeen", model): _DISTANCE for model in ("transe", "transh", "rotate")},
        **{
            ("pykeen", model): _PRODUCT for model in ("distmult", "complex", "hole", "ermlp", "conve", "mure")
        },
        ("pykeen", "rescal"): replace(_PRODUCT, batch_size=256, negatives=1, learning_rate=0.01),
        **{("torchkge", model): _UNIT_LENGTH for model in ("transe", "transh", "distmult")},
        **{
            ("torchkge", model): replace(_UNIT_LENGTH, batch_size=256, negatives=1, target_copies=9)
            for model in ("rescal", "hole")
        },
        ("torchkge", "complex"): replace(_PRODUCT, loss="softplus", margin=1.0),
    },
}


def moves(job: Job) -> list[Move]:
    start = job.recipe
    sizes = [*_scaled("learning_rate", 2), *_scaled("negatives", 3), *_scaled("batch_size", 2)]
    if job.task == "hetionet":
        lcwa = partial(replace, loop="lcwa", inverse_triples=True, batch_size=128)
        others = [partial(replace, loss="nssa"), partial(replace, inverse_triples=True), lcwa]
        return [*_scaled("penalty", 3), *others, *sizes]
    loss = {"marginranking": "softplus", "softplus": "marginranking"}.get(start.loss, "crossentropy")
    return [
        partial(replace, typed_negatives=not start.typed_negatives),
        *_scaled("penalty", 2.5),
        *_scaled("target_copies", 3),
        *(_scaled("margin", 2) if start.loss in ("nssa", "marginranking") else []),
        partial(replace, loss=loss),
        *sizes,
    ]


def _scaled(name: str, factor: float) -> list[Move]:
    def move(recipe: Recipe, by: float) -> Recipe:
        value = getattr(recipe, name)
        scaled = max(1, round(value * by)) if isinstance(value, int) else float(f"{value * by:.3g}")
        return replace(recipe, **{name: scaled})

    return [partial(move, by=factor), partial(move, by=1 / factor)]
