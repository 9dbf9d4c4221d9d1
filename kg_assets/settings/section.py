"""The base of every table in a settings file."""

from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        known = list(cls.model_fields)
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                close = get_close_matches(key, known, n=1)
                remedy = f"Did you mean '{close[0]}'?" if close else f"The keys here are: {', '.join(known)}."
                raise ValueError(f"unknown key '{key}'. {remedy}")
        return given
