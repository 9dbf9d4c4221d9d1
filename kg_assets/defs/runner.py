"""Bring a graph up to date. Dagster is imported only once there is something to do."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Protocol

from filelock import FileLock, Timeout

from kg_assets.defs import workers
from kg_assets.defs.hardware import check_device, training_slots
from kg_assets.errors import UserError
from kg_assets.sources.files import local_files
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import MEMBERSHIP, SOURCE, STEPS, Slot, Stage, assets_of, with_inputs


class Progress(Protocol):
    def note(self, message: str) -> None:
        """Something to tell the user."""

    def count(self, description: str, done: int, total: int) -> None:
        """How far a stage has come."""


def run_graph(
    store: GraphStore, progress: Progress, *, goals: Collection[str] = STEPS, force: bool = False
) -> dict[str, str]:
    """Make whatever these assets need that is out of date. Returns the models that failed, and why."""
    wanted, models = with_inputs(goals), store.settings.training.models

    def pending(stage: Stage, model: str | None = None) -> list[str]:
        assets = assets_of(stage) if force else store.reopen().pending(stage, model)
        return [asset for asset in assets if asset in wanted]

    def pending_models() -> dict[str, list[str]]:
        return {model: assets for model in models if (assets := pending("model", model))}

    with _sole_run(store, progress):
        for slot in store.reopen().drop_damaged():
            progress.note(f"{slot} is damaged, and is made again.")
        if pending_models():
            workers.warm_up()
            check_device()
        _make(store, _with_source(store, pending("graph")), progress, "Reading and splitting the graph")
        failures = _train(store, pending_models(), progress)
        if failures and not store.reopen().members:
            model, reason = next(iter(failures.items()))
            raise UserError(f"No model of '{store.name}' could be trained. {model}: {reason}")
        _make(store, pending("results"), progress, "Ranking and evaluating")
    return failures


@contextmanager
def _sole_run(store: GraphStore, progress: Progress) -> Iterator[None]:
    """A second run of a graph waits for the first. The system lets go of the lock if its holder is killed."""
    lock = FileLock(store.folder.cache / "locks" / f"{store.name}.lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        progress.note(f"Waiting for another run of '{store.name}' to end.")
        held = lock.acquire()
    with held:
        yield


def _with_source(store: GraphStore, assets: list[str]) -> list[str]:
    """Look for the files again if one is missing, and before they are read: the data folder may have moved."""
    missing = not all(path.exists() for path in local_files(store.settings, store.folder))
    if missing or "normalized_kg" in assets:
        return list(dict.fromkeys([SOURCE, *assets]))
    return assets


def _make(store: GraphStore, assets: Sequence[str], progress: Progress, description: str) -> None:
    if assets:
        progress.note(f"{store.name}: {description}")
        from kg_assets.defs import launch

        launch.prepare_instance(store.folder)
        launch.materialize(store.folder, store.name, assets)


def _train(store: GraphStore, assets: Mapping[str, Sequence[str]], progress: Progress) -> dict[str, str]:
    if not assets:
        return {}
    from kg_assets.defs import launch

    launch.prepare_instance(store.folder)
    failures, description = {}, f"{store.name}: Training"
    progress.count(description, 0, len(assets))
    ended = workers.train_models(store.folder, store.name, assets, slots=training_slots())
    for done, (model, failure) in enumerate(ended, start=1):
        if failure:
            failures[model] = failure
            store.reopen().drop(Slot(MEMBERSHIP, model))
        progress.note(
            f"  {model} failed: {failure}" if failure else f"  {model} is ready ({done}/{len(assets)})"
        )
        progress.count(description, done, len(assets))
    return failures
