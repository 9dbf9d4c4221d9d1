"""Asset outputs on disk, and whether each is up to date."""
