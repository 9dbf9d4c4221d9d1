"""What each asset is made from. Dagster's graph and every fingerprint are read off this one table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

from kg_assets.settings.kg import KgSettings

Phase: TypeAlias = Literal["fetch", "build", "read", "split", "train", "rank"]
PHASES: tuple[Phase, ...] = get_args(Phase)
"""Each is planned when the one before has ended, so that an output that comes out the same ends the work."""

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
    phase: Phase
    inputs: tuple[str, ...] = ()
    settings: Callable[[KgSettings, str], object] = lambda settings, model: None
    """The settings that affect the output, given the graph's and the model's name."""
    cites: tuple[str, ...] = ()
    """Inputs that the output only names as its origin, and that do not outdate it by changing."""
    applies: Callable[[KgSettings], bool] = lambda settings: True
    """Whether a graph has this output at all. If not, the steps that read it are given None."""
    revision: int = 1
    """Raise this when a change to the code changes the output, so that stored ones are made again."""

    @property
    def stage(self) -> Stage:
        return "model" if self.phase == "train" else "results" if self.phase == "rank" else "graph"


@dataclass(frozen=True)
class Pipeline:
    """The assets that one command makes of a graph."""

    command: str
    job_prefix: str
    note_suffix: str
    """Ends the names of the files that record its updates and its last good results."""
    steps: dict[str, Step]
    """Each asset, after its inputs. The last is the report."""
    membership: str
    """A model is part of the ensembles when it has this output."""
    models: Callable[[KgSettings], tuple[str, ...]]

    @property
    def report(self) -> str:
        return next(reversed(self.steps))

    def assets_of(self, stage: Stage) -> list[str]:
        return [asset for asset, step in self.steps.items() if step.stage == stage]


SOURCE = "source_kg"

_SOURCE_STEPS = {
    SOURCE: Step("fetch", settings=lambda s, _: s.source),
    "built_kg": Step("build", (SOURCE,), lambda s, _: s.source, applies=lambda s: bool(s.source.build)),
}
_RANKERS = ("splits", "score_matrix", "baseline_scores", "ensemble")
_REFITTED = ("normalized_kg", "splits", "refit_scores", "ensemble")
_STUDY = ("ensemble_grid", "score_distributions", "model_agreement", "top_pair_ranks", "degree_correlation")

REPURPOSING = Pipeline(
    command="run",
    job_prefix="make_",
    note_suffix=".json",
    membership="normalized_top_k",
    models=lambda s: s.training.models,
    steps={
        **_SOURCE_STEPS,
        "normalized_kg": Step("read", tuple(_SOURCE_STEPS), lambda s, _: [s.source, s.graph]),
        "splits": Step("split", ("normalized_kg",), lambda s, _: s.split),
        "baseline_scores": Step("split", ("splits",)),
        "tuned_params": Step("train", ("splits",), lambda s, model: s.training.for_model(model)),
        "trained_model": Step("train", ("splits", "tuned_params")),
        "score_matrix": Step("train", ("trained_model",)),
        "refit_scores": Step("train", ("splits", "trained_model")),
        "normalized_top_k": Step("train", ("splits", "score_matrix"), lambda s, _: s.ranking.top_k),
        "ensemble": Step(
            "rank",
            ("splits", "score_matrix", "normalized_top_k"),
            lambda s, _: [s.ranking.aggregation, s.training.seed],
        ),
        "metrics": Step("rank", ("normalized_kg", *_RANKERS)),
        "ensemble_grid": Step("rank", ("splits", "score_matrix", "ensemble")),
        "score_distributions": Step("rank", ("splits", "score_matrix"), lambda s, _: s.ranking.top_k),
        "model_agreement": Step("rank", ("splits", "score_matrix")),
        "top_pair_ranks": Step("rank", _RANKERS),
        "degree_correlation": Step("rank", _RANKERS),
        "predictions": Step("rank", _REFITTED, lambda s, _: s.ranking.top_k),
        "report": Step(
            "rank",
            (SOURCE, "tuned_params", *_REFITTED, "predictions", "metrics", *_STUDY),
            lambda s, _: [s.about, s.graph, s.split, s.training, s.ranking],
            cites=(SOURCE,),
        ),
    },
)

BENCHMARK = Pipeline(
    command="benchmark",
    job_prefix="make_benchmark_",
    note_suffix=".benchmark",
    membership="benchmark_ranks",
    models=lambda s: s.benchmark_models,
    steps={
        **_SOURCE_STEPS,
        "whole_kg": Step(
            "read",
            tuple(_SOURCE_STEPS),
            lambda s, _: [
                s.source,
                s.graph.target,
                s.graph.ends,
                s.graph.prefixes,
                s.graph.undirected,
                s.benchmark.split.members,
            ],
        ),
        "benchmark_splits": Step(
            "split", ("whole_kg",), lambda s, _: [s.benchmark.split, s.benchmark.relations]
        ),
        "benchmark_model": Step(
            "train", ("benchmark_splits",), lambda s, model: s.benchmark.training.for_model(model)
        ),
        "benchmark_ranks": Step(
            "train", ("benchmark_splits", "benchmark_model"), lambda s, _: s.benchmark.against
        ),
        "benchmark_ensemble": Step(
            "rank",
            ("benchmark_splits", "benchmark_model"),
            lambda s, _: s.benchmark.against,
            applies=lambda s: len(s.benchmark_models) > 1,
        ),
        "benchmark_metrics": Step(
            "rank",
            ("benchmark_splits", "benchmark_ranks", "benchmark_ensemble"),
            lambda s, _: s.benchmark.against,
        ),
        "benchmark_report": Step(
            "rank",
            (SOURCE, "benchmark_splits", "benchmark_model", "benchmark_ensemble", "benchmark_metrics"),
            lambda s, _: [s.about, s.benchmark, s.benchmark_models],
            cites=(SOURCE,),
        ),
    },
)

PIPELINES = (REPURPOSING, BENCHMARK)
STEPS = REPURPOSING.steps | BENCHMARK.steps


def pipeline_of(asset: str) -> Pipeline:
    """The first that has the asset. The source's assets are the same in both."""
    return next(pipeline for pipeline in PIPELINES if asset in pipeline.steps)


def with_inputs(assets: Iterable[str]) -> set[str]:
    """These assets and everything that they are made from."""
    needed = set(assets)
    for asset in reversed(STEPS):
        if asset in needed:
            needed.update(STEPS[asset].inputs)
    return needed


def waits_for(asset: str) -> tuple[str, ...]:
    """Its dependencies in Dagster. A result that started before `membership` would leave a slow model out."""
    step, membership = STEPS[asset], pipeline_of(asset).membership
    unsettled = step.stage == "results" and membership not in with_inputs([asset])
    return (*step.inputs, membership) if unsettled else step.inputs
