"""The `[ranking]` table: how the paper's ensembles cut, rescale and add up the models' scores."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, PositiveInt, model_validator

from kg_assets.settings.section import Section

Normalization: TypeAlias = Literal["min-max", "sigmoid", "position"]
Aggregation: TypeAlias = Literal["sum", "mean", "product"]


class TopK(Section):
    """Which of a model's candidates are kept, and how their scores are rescaled."""

    percentile: Annotated[float, Field(ge=0, lt=100)] | None = None
    """Keep the candidates at or above this percentile of the scores. 0 is no cut."""
    count: PositiveInt | None = None
    """Keep this many candidates. With neither key, the cut follows the number of candidates."""
    normalization: Normalization = "min-max"

    @model_validator(mode="after")
    def _one_cut(self) -> Self:
        if self.percentile is not None and self.count is not None:
            raise ValueError("give 'percentile' or 'count', not both.")
        return self


class RankingSettings(Section):
    top_k: TopK = TopK()
    aggregation: Aggregation = "sum"
