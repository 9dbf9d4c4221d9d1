"""Imported once by the process that workers are forked from, so that no worker pays for these imports."""

import gc
from importlib import import_module

MODULES = (
    "kg_assets.defs.launch",
    "kg_assets.defs.quick_runs",
    "kg_assets.models.training",
    "kg_assets.models.benchmark.training",
    "pyarrow.parquet",
    # PyTorch imports this at the first backward pass.
    "torch.fx.experimental.symbolic_shapes",
)

# A collection would visit every object of these modules, and so copy their pages in every worker.
gc.disable()
try:
    for module in MODULES:
        import_module(module)
finally:
    gc.freeze()
    gc.enable()
