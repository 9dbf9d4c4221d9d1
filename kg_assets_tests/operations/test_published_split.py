import pytest

from kg_assets.settings.training import PAPER_MODELS
from kg_assets_tests.command import Command

pytestmark = pytest.mark.slow

PAPER = {100: 0.60, 250: 0.424, 500: 0.286}


def test_default_settings_beat_the_paper_on_its_own_split(reference_data, tmp_path):
    command, data = Command(tmp_path), reference_data / "openbiolink"
    files = {"--train": "train.tsv", "--valid": "val.tsv", "--test": "test.tsv"}
    command("add", "paper", *(word for option, name in files.items() for word in (option, data / name)))
    command("run", "paper")
    test = command.table("metrics", "paper").filter(split="test", candidates="paper")
    for k, published in PAPER.items():
        assert test.filter(ranker="ensemble-all", metric="precision", k=k)["value"].item() > published
    average_precision = dict(test.filter(metric="average_precision")["ranker", "value"].rows())
    assert min(average_precision[model] for model in PAPER_MODELS) >= 0.22
