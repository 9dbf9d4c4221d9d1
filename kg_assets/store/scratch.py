"""Places for unfinished work, which a step picks up again after a kill."""

from pathlib import Path

from pydantic_core import to_json

from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import STEPS, Slot
from kg_assets.store.shelf import digest_of


def search_journal(store: GraphStore, model: str) -> Path:
    """The same folder whatever the number of trials, so that raising it repeats none."""
    settings = store.settings.training.for_model(model).model_dump(exclude={"trials"})
    inputs = [STEPS["tuned_params"].revision, store.require(Slot("splits")).digest, settings]
    return store.folder.cache / "searches" / store.name / f"{model}-{digest_of(to_json(inputs))[:16]}"


def checkpoint_path(store: GraphStore, slot: Slot) -> Path:
    return store.folder.cache / "checkpoints" / store.name / f"{slot.model}-{store.fingerprint(slot)}"
