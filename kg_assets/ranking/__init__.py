"""From scores to rankings: baselines, top-K normalization, ensembles and explanations."""
