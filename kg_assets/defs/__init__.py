"""The Dagster definitions. The only package that imports Dagster."""
