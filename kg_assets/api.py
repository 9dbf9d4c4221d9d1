"""kg-assets from Python. Each call takes a graph's name, and `data` in place of `KG_ASSETS_DATA`."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from kg_assets.errors import UserError
from kg_assets.folder import DATA_VARIABLE, DataFolder
from kg_assets.graph.indexed import Splits
from kg_assets.models.trained import TrainedModel
from kg_assets.ranking.predictions.explanation import Explanation
from kg_assets.store import answers
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.last_good import open_results
from kg_assets.store.reports import report_path

if TYPE_CHECKING:
    from pykeen.models import Model
    from pykeen.triples import TriplesFactory

__all__ = ["Explanation", "UserError", "explain", "metrics", "predictions", "pykeen_model", "report", "run"]

Data: TypeAlias = str | os.PathLike[str] | None


def run(
    kg: str = "demo",
    *,
    models: Sequence[str] = (),
    trials: int | None = None,
    force: bool = False,
    data: Data = None,
) -> Path:
    """Bring a graph up to date as `kg-assets run` does, and return the path of its report.

    `models` and `trials` are saved to the graph's settings. Progress goes to standard error.

    :raises UserError: if the run fails, or if a model does. The other models' results can then still be read.
    """
    options = [f"--model={model}" for model in ([models] if isinstance(models, str) else models)]
    options += [f"--trials={trials}"] * (trials is not None) + ["--force"] * force
    # Workers import the main script again, so a script that ran this in its own process would start over.
    command = [sys.executable, "-m", "kg_assets", "run", *options, "--", kg]
    environment = os.environ | {DATA_VARIABLE: str(_folder(data).root), "TYPER_USE_RICH": "0"}
    messages = ""
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            for line in process.stderr or ():
                messages += line
                print(line, end="", file=sys.stderr)
        except BaseException:
            # A notebook's interrupt reaches this process alone.
            process.terminate()
            raise
    if process.returncode:
        reasons = re.split(r"^Error: ", messages, flags=re.MULTILINE)
        raise UserError(reasons[-1].strip() if len(reasons) > 1 else f"The run of '{kg}' was killed.")
    return report(kg, data=data)


def predictions(
    kg: str,
    *,
    disease: str | None = None,
    drug: str | None = None,
    top: int = 1000,
    min_specificity: float | None = None,
    data: Data = None,
) -> pl.DataFrame:
    """The best new pairs with the columns of `kg-assets predict`, of one disease or drug if it is named."""
    store = _open(kg, data)
    stored = answers.read_predictions(store)
    return answers.predict(
        store, stored, top=top, drug=drug, disease=disease, min_specificity=min_specificity
    ).rows


def explain(kg: str, drug: str, disease: str, *, top: int = 5, data: Data = None) -> Explanation:
    """The case for any pair, by name or id, with up to `top` pieces of each kind of evidence."""
    store = _open(kg, data)
    return answers.explain(store, answers.read_predictions(store), drug=drug, disease=disease, top=top)


def metrics(kg: str, *, data: Data = None) -> pl.DataFrame:
    """`ranker`, `split`, `candidates`, `metric`, `k`, `value`, and the `low` and `high` of a 95% interval."""
    return _open(kg, data).read("metrics", pl.DataFrame)


def report(kg: str, *, data: Data = None) -> Path:
    """The path of the graph's HTML report."""
    return report_path(_open(kg, data))


def pykeen_model(kg: str, model: str, *, data: Data = None) -> tuple["Model", "TriplesFactory"]:
    """A model as it was evaluated, on the CPU, and its training triples, for `pykeen.predict`."""
    store, name = _open(kg, data), model.lower()
    if name not in store.settings.training.models:
        raise UserError(
            f"'{kg}' has no model '{model}'. It has: {', '.join(store.settings.training.models)}."
        )
    trained, graph = (
        store.read("trained_model", TrainedModel, name),
        store.read("splits", Splits).known("train"),
    )
    from kg_assets.models.export import to_pykeen

    return to_pykeen(trained, graph)


def _folder(data: Data) -> DataFolder:
    folder = DataFolder.from_environment()
    return folder if data is None else replace(folder, root=Path(data).expanduser().resolve())


def _open(kg: str, data: Data) -> GraphStore:
    return open_results(kg, _folder(data))
