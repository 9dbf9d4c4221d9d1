"""The settings to train with: the defaults, or the best of a search that can be resumed."""

from pathlib import Path

import polars as pl
from pydantic import TypeAdapter, ValidationError

from kg_assets.atomic import write_atomically
from kg_assets.graph.indexed import KnownGraph
from kg_assets.models.defaults import default_params, search_space
from kg_assets.models.trained import Trial, TunedParams
from kg_assets.scores import Pairs
from kg_assets.settings.training import TrainingSettings

_COLUMNS = {
    "trial": pl.Int64,
    "state": pl.String,
    "chosen": pl.Boolean,
    "valid_ap": pl.Float64,
    "valid_precision_at_100": pl.Float64,
    "best_step": pl.Int64,
    "dimension": pl.Int64,
    "learning_rate": pl.Float64,
    "batch_size": pl.Int64,
    "penalty": pl.Float64,
    "side_weight": pl.Float64,
}


def tune(
    graph: KnownGraph, valid: Pairs, *, model: str, settings: TrainingSettings, journal: Path, device: str
) -> TunedParams:
    """Choose a model's settings by validation average precision.

    Each finished trial is a file in `journal`, and the next trial depends only on those before it. So a
    search that is killed, or asked for more trials, ends as an undisturbed one would.
    """
    own = settings.for_model(model)
    defaults = default_params(graph, own)
    if not own.trials:
        return TunedParams(defaults, pl.DataFrame(schema=_COLUMNS))

    # Imported here so that the defaults cost neither Optuna nor torch.
    from kg_assets.models.search import next_trial

    space = search_space(defaults, own)
    stored = TypeAdapter(Trial)
    trials: list[Trial] = []
    for number in range(own.trials if space else 1):
        path = journal / f"trial-{number}.json"
        try:
            trial = stored.validate_json(path.read_bytes())
        except (FileNotFoundError, ValidationError):
            trial = next_trial(graph, valid, defaults=defaults, space=space, earlier=trials, device=device)
            write_atomically(path, stored.dump_json(trial))
        trials.append(trial)

    best = max(trials, key=lambda trial: (trial.state == "complete", trial.valid_ap or 0))
    rows = [
        vars(trial.params) | vars(trial) | {"trial": number, "chosen": trial is best}
        for number, trial in enumerate(trials)
    ]
    return TunedParams(
        best.params, pl.DataFrame({name: [row[name] for row in rows] for name in _COLUMNS}, _COLUMNS)
    )
