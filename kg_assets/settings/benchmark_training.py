"""The `[benchmark.training]` table."""

from typing import Annotated

from pydantic import Field

from kg_assets.settings.section import Section


class BenchmarkTraining(Section):
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0

    def for_model(self, name: str) -> object:
        return [name, self.seed]
