"""Turn a plain function into a Dagster asset that reads its inputs from the store and writes to it.

The store stands in for an IO manager because an output's place depends on the inputs that made it.
"""

import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from types import UnionType
from typing import Any, TypeAlias, TypeVar, get_args, get_type_hints

import dagster as dg
import polars as pl

from kg_assets.defs.partitions import Partitions, parse_partition_key
from kg_assets.defs.resources import TRAINING_POOL, Compute, Data
from kg_assets.errors import UserError
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.last_good import publish
from kg_assets.store.lineage import REPURPOSING, STEPS, Slot, pipeline_of, waits_for

T = TypeVar("T")
Metadata: TypeAlias = Mapping[str, Any]
Check: TypeAlias = Callable[[Any], pl.DataFrame]
"""Gives the rows that break a rule. Its name and docstring are shown in the UI."""

_BACKFILL_TAG = "dagster/backfill"
_FAILED_TAG = "kg-assets/failed"


@dataclass(frozen=True)
class StoredAsset:
    """`make` is named after its asset. Its parameters are named after the asset's inputs in `STEPS`, or are
    `settings`, `store`, `model`, `device` or `threads` (its share of the cores, where one is not enough).
    A per-model input of a per-graph asset is a mapping by model."""

    make: Callable[..., Any]
    group: str
    describe: Callable[[Any], Metadata]
    checks: Sequence[Check]

    @property
    def name(self) -> str:
        return self.make.__name__

    def definition(self, partitions: Partitions) -> dg.AssetsDefinition:
        step = STEPS[self.name]
        partitions_def = partitions.for_stage(step.stage)
        with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
            check_specs = [
                dg.AssetCheckSpec(
                    check.__name__,
                    asset=self.name,
                    description=f"There are none of these: {inspect.getdoc(check)}",
                    blocking=True,
                    partitions_def=partitions_def,
                )
                for check in self.checks
            ]

        @dg.asset(
            name=self.name,
            description=inspect.getdoc(self.make),
            deps=waits_for(self.name),
            group_name=self.group,
            partitions_def=partitions_def,
            pool=TRAINING_POOL if "device" in get_type_hints(self.make) else None,
            code_version=str(step.revision),
            check_specs=check_specs,
        )
        def materialize(context: dg.AssetExecutionContext, data: Data, compute: Compute) -> Iterator[Any]:
            kg, model = parse_partition_key(context.partition_key)
            store, slot = data.store(kg, pipeline_of(self.name)), Slot(self.name, model)
            if (model and model not in store.models) or not store.has(self.name):
                yield dg.MaterializeResult(metadata={"skipped": f"'{kg}' does not use {model or self.name}"})
                return
            run = context.instance.get_run_by_id(context.run.run_id)
            if run and _FAILED_TAG in run.tags:
                yield dg.MaterializeResult(metadata={"failed": f"in {run.tags[_FAILED_TAG]}"})
                return
            try:
                yield from self._materialize(store, slot, compute)
            except Exception as error:
                if model:
                    store.leave_out(model)
                if not (model and _BACKFILL_TAG in context.run.tags):
                    raise
                # A backfill gives up on everything below a failed partition, and so on the other models too.
                context.instance.add_run_tags(context.run.run_id, {_FAILED_TAG: self.name})
                context.log.exception(f"{model} failed, and the ensembles go on without it")
                yield dg.MaterializeResult(metadata={"failed": str(error)})

        return materialize

    def _materialize(self, store: GraphStore, slot: Slot, compute: Compute) -> Iterator[Any]:
        for source in store.inputs(slot):
            store.require(source)
        with ExitStack() as held:
            hints = get_type_hints(self.make)
            threads = compute.share_of_cores(len(store.models) if slot.model else 1)
            given = {"settings": store.settings, "store": store, "model": slot.model, "threads": threads}
            if "device" in hints:
                given["device"] = held.enter_context(compute.claim())
            arguments = {
                name: given[name] if name in given else _read(store, slot, name, hints[name])
                for name in inspect.signature(self.make).parameters
            }
            value = self.make(**arguments)

        # An output that fails a check is never stored, so nothing can be built on it later.
        broken = {check.__name__: check(value) for check in self.checks}
        for name, rows in broken.items():
            yield dg.AssetCheckResult(check_name=name, passed=rows.is_empty(), metadata={"rows": len(rows)})
        for name, rows in broken.items():
            if len(rows):
                raise UserError(f"{slot} of '{store.name}' fails the check {name}, as in {rows.row(0)}.")

        manifest = store.write(slot, value)
        if STEPS[self.name].stage == "results":
            publish(store.reopen())
        metadata = {
            **self.describe(value),
            "path": dg.MetadataValue.path(f"{store.shelf.location}/{slot}/{manifest.version}"),
        }
        if not slot.model and any(source.model for source in store.inputs(slot)):
            left_out = ", ".join(store.left_out) or "none"
            metadata |= {"models": ", ".join(store.members), "models left out": left_out}
        if store.pipeline is REPURPOSING and (meaning := store.settings.about.target_meaning):
            metadata["the target relation means"] = meaning
        yield dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(manifest.digest))


def stored_asset(
    *, group: str, describe: Callable[[T], Metadata], checks: Sequence[Check] = ()
) -> Callable[[Callable[..., T]], StoredAsset]:
    return lambda make: StoredAsset(make, group, describe, checks)


def _read(store: GraphStore, slot: Slot, asset: str, holds: Any) -> Any:
    assert asset in STEPS[slot.asset].inputs, f"{asset} is not an input of {slot.asset} in STEPS"
    if not store.has(asset):
        return None
    if STEPS[asset].stage != "model":
        return store.read(asset, get_args(holds)[0] if isinstance(holds, UnionType) else holds)
    return (
        store.read(asset, holds, slot.model) if slot.model else store.read_members(asset, get_args(holds)[1])
    )
