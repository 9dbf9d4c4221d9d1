"""Drug repurposing on knowledge graphs, as a Dagster asset pipeline."""
