"""A line or dot plot as static SVG, which needs no script and is drawn in a millisecond."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from kg_assets.report.rendering import render

COLOURS = ("#0b6e8a", "#d9730d", "#7b4fb3", "#3d8f3d", "#c23b63", "#8a6d1f")
GREY = "#b4bcc4"


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: Mapping[float, str]
    """The label at each value. The axis runs from the first to the last."""
    margin: float = 0

    @classmethod
    def up_to(cls, title: str, highest: float, form: str = "g") -> Self:
        """From 0, in at most five round steps."""
        power = 10.0 ** math.floor(math.log10((highest or 1) / 5))
        step = next(size * power for size in (1, 2, 5, 10) if size * power * 5.001 >= (highest or 1))
        values = [step * n for n in range(math.ceil((highest or 1) / step - 1e-9) + 1)]
        return cls(title, {value: format(value, form) for value in values})

    @classmethod
    def of_labels(cls, title: str, labels: Sequence[object]) -> Self:
        """Evenly spaced, at 0, 1, 2 and so on."""
        return cls(title, dict(enumerate(map(str, labels))), margin=0.4)

    def place(self, value: float, start: float, end: float) -> float:
        low, high = min(self.ticks) - self.margin, max(self.ticks) + self.margin
        return round(start + (end - start) * (value - low) / (high - low), 1)


@dataclass(frozen=True, kw_only=True)
class Series:
    name: str
    colour: str
    x: Sequence[float]
    y: Sequence[float]
    interval: tuple[Sequence[float], Sequence[float]] | None = None
    line: bool = True
    dots: bool = True
    legend: str | None = None
    """Its entry in the legend, if that is not its name. Series with the same entry share it."""


@dataclass(frozen=True)
class Plot:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    """The first is drawn on top."""
    width: int = 400

    def svg(self) -> str:
        legend = {own.legend or own.name: own.colour for own in self.series}
        return render("plot.svg.jinja", plot=self, legend=legend if len(legend) > 1 else {}, zip=zip)
