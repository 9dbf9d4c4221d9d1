"""What each asset is made from. Dagster's graph and every fingerprint are read off this one table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from kg_assets.settings.kg import KgSettings

Stage: TypeAlias = Literal["graph", "model", "results"]
"""One Dagster run cannot span two kinds of partition, so a graph is made in three stages."""


class Slot(NamedTuple):
    """One output of a graph."""

    asset: str
    model: str | None = None

    def __str__(self) -> str:
        return f"{self.asset}/{self.model}" if self.model else self.asset


@dataclass(frozen=True)
class Step:
    stage: Stage
    inputs: tuple[str, ...] = ()
    settings: Callable[[KgSettings, str], object] = lambda settings, model: None
    """The settings that affect the output, given the graph's and the model's name."""
    cites: tuple[str, ...] = ()
    """Inputs that the output only names as its origin, and that do not outdate it by changing."""
    revision: int = 1
    """Raise this when a change to the code changes the output, so that stored ones are made again."""


SOURCE = "source_kg"
MEMBERSHIP = "normalized_top_k"
"""A model is part of the ensembles when it has this output."""

_RANKERS = ("splits", "score_matrix", "baseline_scores", "ensemble")
_REFITTED = ("normalized_kg", "splits", "refit_scores", "ensemble")
_STUDY = ("ensemble_grid", "score_distributions", "model_agreement", "top_pair_ranks", "degree_correlation")

STEPS = {
    SOURCE: Step("graph", settings=lambda s, _: s.source),
    "normalized_kg": Step("graph", (SOURCE,), lambda s, _: [s.source, s.graph]),
    "splits": Step("graph", ("normalized_kg",), lambda s, _: s.split),
    "baseline_scores": Step("graph", ("splits",)),
    "tuned_params": Step("model", ("splits",), lambda s, model: s.training.for_model(model)),
    "trained_model": Step("model", ("splits", "tuned_params")),
    "score_matrix": Step("model", ("trained_model",)),
    "refit_scores": Step("model", ("splits", "trained_model")),
    MEMBERSHIP: Step("model", ("splits", "score_matrix"), lambda s, _: s.ranking.top_k),
    "ensemble": Step(
        "results",
        ("splits", "score_matrix", MEMBERSHIP),
        lambda s, _: [s.ranking.aggregation, s.training.seed],
    ),
    "metrics": Step("results", ("normalized_kg", *_RANKERS)),
    "ensemble_grid": Step("results", ("splits", "score_matrix", "ensemble")),
    "score_distributions": Step("results", ("splits", "score_matrix"), lambda s, _: s.ranking.top_k),
    "model_agreement": Step("results", ("splits", "score_matrix")),
    "top_pair_ranks": Step("results", _RANKERS),
    "degree_correlation": Step("results", _RANKERS),
    "predictions": Step("results", _REFITTED, lambda s, _: s.ranking.top_k),
    "report": Step(
        "results",
        (SOURCE, "tuned_params", *_REFITTED, "predictions", "metrics", *_STUDY),
        lambda s, _: [s.about, s.graph, s.split, s.training, s.ranking],
        cites=(SOURCE,),
    ),
}
"""Every asset, after its inputs."""


def assets_of(stage: Stage) -> list[str]:
    return [asset for asset, step in STEPS.items() if step.stage == stage]


def with_inputs(assets: Iterable[str]) -> set[str]:
    """These assets and everything that they are made from."""
    needed = set(assets)
    for asset in reversed(STEPS):
        if asset in needed:
            needed.update(STEPS[asset].inputs)
    return needed
