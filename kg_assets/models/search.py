"""One trial of an Optuna search."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution
from optuna.trial import TrialState

from kg_assets.graph.indexed import KnownGraph
from kg_assets.models.defaults import Range
from kg_assets.models.device import shrinking
from kg_assets.models.scoring import DivergedError
from kg_assets.models.stopping import Check, best_of
from kg_assets.models.trained import Params, Trial
from kg_assets.models.training import Training
from kg_assets.scores import Pairs

_STATES = {"complete": TrialState.COMPLETE, "pruned": TrialState.PRUNED, "failed": TrialState.FAIL}


def next_trial(
    graph: KnownGraph,
    valid: Pairs,
    *,
    defaults: Params,
    space: Mapping[str, Range | tuple[int, ...]],
    earlier: Sequence[Trial],
    device: str,
) -> Trial:
    """Choose settings in the light of the earlier trials, and train with them. The first are the defaults."""
    distributions: dict[str, BaseDistribution] = {
        name: FloatDistribution(values.low, values.high, log=True)
        if isinstance(values, Range)
        else CategoricalDistribution(values)
        for name, values in space.items()
    }
    asked = _study(defaults, distributions, earlier).ask(distributions)
    params = replace(defaults, **asked.params) if earlier else defaults

    def attempt(divisor: int) -> tuple[list[Check], bool]:
        curve = []
        for check in Training(graph, params, device=device, divisor=divisor).checks(valid):
            curve.append(check)
            asked.report(check.score or 0, check.step)
            if check.step < params.steps and asked.should_prune():
                return curve, True
        return curve, False

    try:
        curve, pruned = shrinking(attempt)
    except DivergedError:
        return Trial(params, "failed")
    best = best_of(curve)
    return Trial(
        params,
        "pruned" if pruned else "complete",
        best_step=best.step,
        valid_ap=best.score,
        valid_precision_at_100=best.precision_at_100,
        curve={check.step: check.score or 0 for check in curve},
    )


def _study(
    defaults: Params, distributions: dict[str, BaseDistribution], earlier: Sequence[Trial]
) -> optuna.Study:
    """A study made afresh for each trial, so that no sampler state is lost with a killed process."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    seed = (defaults.seed * 100_003 + len(earlier)) % 2**32
    study = optuna.create_study(
        direction="maximize",
        sampler=optuna.samplers.RandomSampler(seed)
        if defaults.recipe == "paper"
        else optuna.samplers.TPESampler(seed=seed, n_startup_trials=8),
        pruner=optuna.pruners.MedianPruner(n_startup_trials=4, n_warmup_steps=40),
    )
    study.add_trials(
        optuna.trial.create_trial(
            state=_STATES[trial.state],
            value=None if trial.state == "failed" else trial.valid_ap or 0,
            params={name: getattr(trial.params, name) for name in distributions},
            distributions=distributions,
            intermediate_values=trial.curve,
        )
        for trial in earlier
    )
    return study
