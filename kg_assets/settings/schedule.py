"""The `[schedule]` table: how often the daemon looks for changes to a graph."""

import math
import re

from pydantic import field_validator

from kg_assets.settings.section import Section

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


class ScheduleSettings(Section):
    every: str = "1h"

    @field_validator("every")
    @classmethod
    def _is_a_period(cls, every: str) -> str:
        if not re.fullmatch(r"never|[1-9][0-9]{0,5}[smhd]", every):
            raise ValueError(
                f"'{every}' is not a period. Write one like '30s', '10m', '6h' or '7d', or 'never'."
            )
        return every

    @property
    def seconds(self) -> float:
        return math.inf if self.every == "never" else int(self.every[:-1]) * _SECONDS[self.every[-1]]
