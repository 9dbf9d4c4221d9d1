"""The typed graph: normalization, splits and leakage checks."""
