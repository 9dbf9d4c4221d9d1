"""What a graph's TOML file can say, one module per table."""
