"""The `[benchmark.relations]` and `[benchmark.split]` tables."""

from pydantic import NonNegativeInt

from kg_assets.settings.section import Section


class RelationSettings(Section):
    """How one edge can be read off another. Relations are named as the files name them, in any case."""

    symmetric: tuple[str, ...] = ()


class BenchmarkSplitSettings(Section):
    seed: NonNegativeInt = 0
