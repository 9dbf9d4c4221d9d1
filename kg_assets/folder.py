"""The layout of the data folder, under which everything is kept."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from kg_assets.errors import UserError

DATA_VARIABLE = "KG_ASSETS_DATA"
OUTPUTS_VARIABLE = "KG_ASSETS_OUTPUTS"


@dataclass(frozen=True)
class DataFolder:
    root: Path
    outputs_elsewhere: str = ""
    """A folder or an `s3://` address that takes the place of `outputs` in the data folder."""

    @classmethod
    def from_environment(cls) -> Self:
        root = Path(os.environ.get(DATA_VARIABLE) or "data").expanduser().resolve()
        outputs = os.environ.get(OUTPUTS_VARIABLE, "").rstrip("/")
        if "://" not in outputs:
            return cls(root, outputs and str(Path(outputs).expanduser().resolve()))
        if not outputs.startswith("s3://") or "@" in outputs:
            raise UserError(
                f"{OUTPUTS_VARIABLE} must be a folder or s3://BUCKET/PREFIX. "
                "Give credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            )
        if not find_spec("s3fs"):
            raise UserError('Outputs in S3 need the cluster extra. In the checkout: pip install ".[cluster]"')
        return cls(root, outputs)

    @property
    def graphs(self) -> Path:
        """One TOML file per graph."""
        return self.root / "graphs"

    @property
    def downloads(self) -> Path:
        return self.root / "downloads"

    @property
    def outputs(self) -> str:
        return self.outputs_elsewhere or str(self.root / "outputs")

    @property
    def updates(self) -> Path:
        """The state of each graph whose update is under way or has failed."""
        return self.root / "updates"

    @property
    def reports(self) -> Path:
        """Each graph's latest report, under a name that does not change."""
        return self.root / "reports"

    @property
    def history(self) -> Path:
        """The predictions that earlier versions of each graph gave."""
        return self.root / "history"

    @property
    def digests(self) -> Path:
        """The last known checksum of each source file."""
        return self.root / "digests"

    @property
    def cache(self) -> Path:
        """What only saves time: locks, checkpoints and the journals of searches."""
        return self.root / "cache"

    @property
    def dagster_home(self) -> Path:
        return self.root / "dagster"
