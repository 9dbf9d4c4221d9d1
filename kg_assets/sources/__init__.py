"""Where a graph comes from: the catalog, downloads, readers and the synthetic graph."""
