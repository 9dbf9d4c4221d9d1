"""What is left to make of a graph. The command line and the daemon work through the same phases."""

from dataclasses import dataclass

from kg_assets.settings.source import NameFile
from kg_assets.sources.files import SourceFiles, local_path
from kg_assets.sources.tracking import has_news
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import SOURCE, Phase, Slot, with_inputs


@dataclass(frozen=True)
class Goal:
    assets: tuple[str, ...]
    force: bool = False
    """Also make what is up to date."""
    fetch: bool = False
    """Fetch the sources, although none of the files here has changed."""

    def work(self, store: GraphStore, phase: Phase) -> dict[str | None, list[str]]:
        """The assets to make in a phase: by model when training, else under the key None."""
        needed, forced = with_inputs(self.assets), self.force or (self.fetch and phase == "fetch")
        assets = [
            asset
            for asset, step in store.pipeline.steps.items()
            if step.phase == phase and asset in needed and store.has(asset)
        ]
        models = store.models if phase == "train" else [None]
        left = {model: [a for a in assets if forced or not store.find(Slot(a, model))] for model in models}
        return {model: assets for model, assets in left.items() if assets}


def needs_fetch(store: GraphStore, *, retry_names: bool) -> bool:
    """Whether a file is missing, has moved with the data folder, or is newer at its tracked URL."""
    if not store.find(Slot(SOURCE)):
        return True
    fetched = store.read(SOURCE, SourceFiles).paths
    for role, file in store.settings.source.files().items():
        path = local_path(file, store.folder)
        if not path.exists():
            if retry_names or not isinstance(file, NameFile):
                return True
        elif fetched.get(role) != path or has_news(file, path):
            return True
    return False
