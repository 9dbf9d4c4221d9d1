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
    def dagster_home(self) -> Path:
        return self.root / "dagster"
