import pytest
from pydantic import ValidationError

from kg_assets.settings.training import Overrides, TrainingSettings


def test_names_are_folded_to_lower_case_and_listed_once():
    assert TrainingSettings(models=["MuRE", "R-GCN", "mure"]).models == ("mure", "rgcn")


@pytest.mark.parametrize("models", [["../x"], ["a|b"], [""], []])
def test_names_that_cannot_be_file_names_are_refused(models):
    with pytest.raises(ValidationError):
        TrainingSettings(models=models)


def test_a_models_settings_ignore_the_other_models():
    changed = TrainingSettings(models=["mure", "tucker"], overrides={"TuckER": {"dimension": 8}})
    assert changed.for_model("mure") == TrainingSettings().for_model("mure")
    assert changed.for_model("tucker").recipe == "paper"


def test_a_models_own_overrides_win_over_those_for_all():
    settings = TrainingSettings(overrides={"all": {"dimension": 8, "steps": 5}, "mure": {"steps": 9}})
    assert settings.for_model("mure").overrides == Overrides(dimension=8, steps=9)


def test_overrides_for_a_misspelt_model_get_a_suggestion():
    with pytest.raises(ValidationError, match="Did you mean 'rotate'"):
        TrainingSettings(overrides={"rotat": {"steps": 9}})
