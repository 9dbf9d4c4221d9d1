"""Bring a graph up to date from the command line. Dagster is imported only once there is something to do."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from kg_assets.defs import workers
from kg_assets.defs.hardware import check_device, models_at_once
from kg_assets.defs.home import uses_cluster
from kg_assets.errors import UserError
from kg_assets.graph.benchmark.indexed import BenchmarkSplits
from kg_assets.graph.indexed import Splits
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.last_good import publish
from kg_assets.store.lineage import BENCHMARK, PHASES
from kg_assets.store.locks import is_being_run, run_lock
from kg_assets.store.plan import Goal, needs_fetch
from kg_assets.store.updates import Update, end_update, fail_update

_ANNOUNCED = {
    "build": "Building the graph from its databases",
    "read": "Reading the graph",
    "split": "Splitting it",
    "rank": "Ranking and evaluating",
}


class Progress(Protocol):
    def note(self, message: str) -> None:
        """Something to tell the user."""

    def count(self, description: str, done: int, total: int) -> None:
        """How far a stage has come."""


def run_graph(
    store: GraphStore, progress: Progress, *, goals: Collection[str] = (), force: bool = False
) -> dict[str, str]:
    """Make whatever these assets, or else all, need. Returns the models that failed, and why."""
    store.check_applies()
    if is_being_run(store):
        progress.note(f"Waiting for another run of '{store.name}' to end.")
    with run_lock(store):
        store = store.reopen()
        for slot in store.drop_damaged():
            progress.note(f"{slot} is damaged, and is made again.")
        goal = Goal(tuple(goals or store.pipeline.steps), force, fetch=needs_fetch(store, retry_names=True))
        if any(goal.work(store, phase) for phase in PHASES) and uses_cluster(store.folder):
            from kg_assets.defs.cluster import run_on_cluster

            return run_on_cluster(store, goal, progress)
        if goal.work(store, "train"):
            check_device()
            workers.warm_up()
        try:
            failures = _run_here(store, goal, progress)
        except Exception as error:
            with suppress(OSError):
                fail_update(store.reopen(), Update(goal), str(error))
            raise
        publish(latest := store.reopen())
        if latest.is_settled():
            end_update(latest)
    return failures


def _run_here(store: GraphStore, goal: Goal, progress: Progress) -> dict[str, str]:
    failures: dict[str, str] = {}
    prepared = False
    for phase in PHASES:
        if not (work := goal.work(store.reopen(), phase)):
            continue
        if phase in _ANNOUNCED:
            progress.note(f"{store.name}: {_ANNOUNCED[phase]}")
        from kg_assets.defs import launch

        if not prepared:
            launch.prepare_instance(store.folder)
            prepared = True
        if None in work:
            launch.materialize(store.folder, store.name, work[None])
        else:
            failures = _train(store, {str(model): assets for model, assets in work.items()}, progress)
    return failures


def _bytes_to_train(store: GraphStore) -> int:
    if store.pipeline is BENCHMARK:
        # Weights, Adam's moments and the best weights so far; and the edges with their indexes.
        whole = store.read("benchmark_splits", BenchmarkSplits)
        return 5000 * len(whole.nodes) + 200 * len(whole.train)
    # Storing a score matrix, or cutting it, holds about five copies.
    splits = store.read("splits", Splits)
    return 20 * splits.n_drugs * splits.n_diseases


def _train(store: GraphStore, assets: Mapping[str, Sequence[str]], progress: Progress) -> dict[str, str]:
    from kg_assets.defs.launch import prepare_instance

    failures, description = {}, f"{store.name}: Training"
    progress.count(description, 0, len(assets))
    slots = models_at_once(_bytes_to_train(store.reopen()))
    ended = workers.train_models(store.folder, store.name, assets, slots=slots)
    for done, (model, failure) in enumerate(ended, start=1):
        if failure:
            failures[model] = failure
            store.reopen().leave_out(model)
            prepare_instance(store.folder)  # A worker that was killed still holds its slot in the pool.
        progress.note(
            f"  {model} failed: {failure}" if failure else f"  {model} is ready ({done}/{len(assets)})"
        )
        progress.count(description, done, len(assets))
    if failures and not store.reopen().members:
        model, reason = next(iter(failures.items()))
        raise UserError(f"No model of '{store.name}' could be trained. {model}: {reason}")
    return failures
