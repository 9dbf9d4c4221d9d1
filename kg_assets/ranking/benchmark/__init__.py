"""The ensembles of the all-relation benchmark."""
