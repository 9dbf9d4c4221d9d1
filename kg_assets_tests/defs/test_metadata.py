import base64
from xml.etree import ElementTree

import polars as pl

from kg_assets import api
from kg_assets.defs import metadata
from kg_assets.models.trained import TrainedModel
from kg_assets.ranking.predictions.stored import Predictions


def lines_of(markdown):
    picture = ElementTree.fromstring(base64.b64decode(markdown.value.split("base64,")[1].removesuffix(")")))
    return [line.get("points").split() for line in picture.iterfind(".//{*}polyline")]


def test_the_ui_is_given_the_learning_curve_the_precision_plot_and_the_top_ten(demo_run):
    store = demo_run.store()
    trained = store.read("trained_model", TrainedModel, "mure")
    (curve,) = lines_of(metadata.trained(trained)["learning curve"])
    assert len(curve) == trained.curve["valid_ap"].count()
    assert (
        len(lines_of(metadata.metrics(store.read("metrics", pl.DataFrame))["precision on the test split"]))
        == 3
    )
    records = metadata.predictions(store.read("predictions", Predictions))["top ten"].records
    best = api.predictions("demo", top=10, data=demo_run.root)
    assert [record.data["drug_name"] for record in records] == best["drug_name"].to_list()
