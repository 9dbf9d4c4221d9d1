"""The layout of the data folder, under which everything is kept."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

DATA_VARIABLE = "KG_ASSETS_DATA"


@dataclass(frozen=True)
class DataFolder:
    root: Path

    @classmethod
    def from_environment(cls) -> Self:
        return cls(Path(os.environ.get(DATA_VARIABLE) or "data").expanduser().resolve())

    @property
    def graphs(self) -> Path:
        """One TOML file per graph."""
        return self.root / "graphs"

    @property
    def downloads(self) -> Path:
        return self.root / "downloads"

    @property
    def outputs(self) -> Path:
        return self.root / "outputs"

    @property
    def reports(self) -> Path:
        """Each graph's latest report, under a name that does not change."""
        return self.root / "reports"

    @property
    def history(self) -> Path:
        """The predictions that earlier versions of each graph gave."""
        return self.root / "history"

    @property
    def cache(self) -> Path:
        """What only saves time: locks, file digests and the journals of unfinished searches."""
        return self.root / "cache"

    @property
    def dagster_home(self) -> Path:
        return self.root / "dagster"
