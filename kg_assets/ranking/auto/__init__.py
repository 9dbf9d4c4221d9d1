"""`ensemble-auto`, the default ranker."""
