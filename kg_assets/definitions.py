"""The Dagster entry point: `dagster dev`, or `dagster asset materialize -m kg_assets.definitions`."""

from kg_assets.defs.build import build_definitions
from kg_assets.folder import DataFolder

defs = build_definitions(DataFolder.from_environment())
