import subprocess
import sys

import pytest
from polars.testing import assert_frame_equal

from kg_assets.models import search
from kg_assets.models.scoring import DivergedError
from kg_assets.models.training import train
from kg_assets.models.tuning import tune
from kg_assets.settings.training import TrainingSettings
from kg_assets_tests.models.graphs import small_graph


def tuned(splits, journal, trials, recipe="block", **overrides):
    settings = TrainingSettings(trials=trials, recipe=recipe, overrides={"mure": {"steps": 10} | overrides})
    valid = splits.pairs("valid")
    return tune(splits.known(), valid, model="mure", settings=settings, journal=journal, device="cpu")


def test_the_first_trial_is_the_defaults_and_the_best_is_chosen(tiny, tmp_path):
    defaults, result = tuned(tiny, tmp_path, 0), tuned(tiny, tmp_path, 5)
    assert defaults.trials.is_empty()
    assert defaults.trials.schema == result.trials.schema
    assert result.trials["penalty"][0] == defaults.params.penalty
    assert result.trials["penalty"].n_unique() == 5
    assert result.trials["valid_precision_at_100"].is_between(0, 1).all()
    best = train(tiny.known(), tiny.pairs("valid"), result, device="cpu").curve["valid_ap"].max()
    assert result.trials.filter("chosen")["valid_ap"].item() == result.trials["valid_ap"].max() == best


def test_a_damaged_trial_is_made_again(tiny, tmp_path):
    whole = tuned(tiny, tmp_path, 2).trials
    (tmp_path / "trial-0.json").write_text("")
    assert tuned(tiny, tmp_path, 2).trials.equals(whole)


def test_an_interrupted_search_repeats_no_trial_and_ends_as_an_undisturbed_one(tiny, tmp_path, monkeypatch):
    expected = tuned(tiny, tmp_path / "undisturbed", 11)
    real, started = search.Training, []

    def interrupted_once(graph, params, **options):
        started.append(params)
        if len(started) == 10:
            raise KeyboardInterrupt
        return real(graph, params, **options)

    monkeypatch.setattr(search, "Training", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        tuned(tiny, tmp_path / "resumed", 10)
    resumed = tuned(tiny, tmp_path / "resumed", 11)
    assert len(started) == 12
    assert resumed.params == expected.params
    assert_frame_equal(resumed.trials, expected.trials, check_exact=True)


def test_a_trial_that_trails_the_others_is_pruned_and_kept(splits, tmp_path):
    trials = tuned(splits, tmp_path, 8, steps=50, side_weight=0, learning_rate=0.003).trials
    assert set(trials["state"]) == {"complete", "pruned"}
    assert trials["valid_ap"].is_not_null().all()


def test_a_trial_that_diverges_is_kept_and_never_chosen(tiny, tmp_path, monkeypatch):
    real = search.Training

    def diverging_first(graph, params, **options):
        monkeypatch.setattr(search, "Training", real)
        raise DivergedError(params.model)

    monkeypatch.setattr(search, "Training", diverging_first)
    trials = tuned(tiny, tmp_path, 2).trials
    assert trials.select("state", "chosen").rows() == [("failed", False), ("complete", True)]


def test_the_search_leaves_an_override_alone(tiny, tmp_path):
    assert tuned(tiny, tmp_path, 3, learning_rate=0.07).trials["learning_rate"].to_list() == [0.07] * 3


def test_the_papers_recipe_searches_the_papers_space(tiny, tmp_path):
    trials = tuned(tiny, tmp_path, 4, recipe="paper", steps=1).trials
    assert set(trials["dimension"]) == {256}
    assert set(trials["batch_size"]) <= {128, 256, 512, 1024, 2048}
    assert trials["learning_rate"].is_between(0.001, 0.1).all()
    assert trials["learning_rate"].n_unique() == 4


def test_a_larger_denser_graph_gets_more_dimensions_and_a_stronger_penalty(tmp_path):
    def defaults(gap):
        pairs = [(drug, disease) for drug in range(200) for disease in range(drug % gap, 200, gap)]
        graph, settings = small_graph(pairs, shape=(200, 200)), TrainingSettings()
        return tune(graph, [], model="hole", settings=settings, journal=tmp_path, device="cpu").params

    sparse, dense = defaults(100), defaults(2)
    assert sparse.dimension < dense.dimension
    assert sparse.penalty < dense.penalty


def test_the_defaults_and_the_ten_names_need_neither_torch_nor_optuna():
    code = (
        "import sys, kg_assets.models.tuning, kg_assets.models.names as names;"
        "names.check_model_names(names.PAPER_MODELS);"
        "assert not {'torch', 'optuna'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
