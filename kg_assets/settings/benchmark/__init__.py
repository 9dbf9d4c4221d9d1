"""The `[benchmark]` table, and the tables inside it."""
