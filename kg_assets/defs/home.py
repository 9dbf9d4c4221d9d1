"""The Dagster instance's folder and its default configuration."""

import os
from pathlib import Path

import yaml

from kg_assets.atomic import write_atomically
from kg_assets.defs.hardware import training_slots
from kg_assets.errors import UserError
from kg_assets.folder import DataFolder

_CONFIG = """\
# Written by kg-assets for this machine. Delete this line to keep your own changes.
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  pools:
    granularity: op
    default_limit: {slots}
  runs:
    max_concurrent_runs: {slots}
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
run_monitoring:
  enabled: true
retention:
  sensor:
    purge_after_days:
      skipped: 1
"""
_QUICK_RUNS = """\
run_coordinator:
  module: kg_assets.defs.quick_runs
  class: QuickCoordinator
  config:
    dequeue_interval_seconds: 1
run_launcher:
  module: kg_assets.defs.quick_runs
  class: ForkingLauncher
"""
"""Left out of a home elsewhere, which environments without kg-assets may share."""


def dagster_home(folder: DataFolder) -> Path:
    """The user's `DAGSTER_HOME`, or else a folder in the data folder. It is set up if it has no settings."""
    home = Path(os.environ.get("DAGSTER_HOME") or folder.dagster_home).expanduser().resolve()
    if "?" in str(home):
        raise UserError(
            f"Dagster cannot keep its runs in {home}, which has a '?' in its path. Rename the folder."
        )
    path = home / "dagster.yaml"
    present = path.read_text(encoding="utf-8") if path.exists() else None
    # Counting GPUs imports torch, so it is left out where the configuration is the user's own.
    ours = present is None or present.startswith(_CONFIG.splitlines()[0])
    config = _CONFIG + _QUICK_RUNS * (home == folder.dagster_home)
    if ours and present != (wanted := config.format(slots=training_slots())):
        write_atomically(path, wanted.encode())
    return home


def uses_cluster(folder: DataFolder) -> bool:
    config = yaml.safe_load((dagster_home(folder) / "dagster.yaml").read_bytes()) or {}
    return bool(config.get("run_launcher", {}).get("class") == "CeleryRunLauncher")
