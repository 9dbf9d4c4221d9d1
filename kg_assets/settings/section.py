"""The base of every table in a settings file."""

from typing import Annotated, Any, TypeAlias

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from kg_assets.settings.spelling import did_you_mean


def _on_the_web(address: str) -> str:
    if not address.startswith(("http://", "https://")):
        raise ValueError(f"'{address}' must start with http:// or https://.")
    return address


WebAddress: TypeAlias = Annotated[str, AfterValidator(_on_the_web)]


def optional(default: Any = None) -> Any:
    """A key that fingerprints leave out while it has this default, so that adding it outdates no output."""
    return Field(default=default, exclude_if=lambda value: value == default)


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {cls._remedy(key)}")
        return given

    @classmethod
    def _remedy(cls, key: str) -> str:
        if key == "based_on":
            return "Move it to the first line of the file."
        homes = [
            f"[{name}]"
            for name, field in cls.model_fields.items()
            if isinstance(field.default, Section) and key in type(field.default).model_fields
        ]
        if homes:
            return f"'{key}' belongs under {' or '.join(homes)}."
        return did_you_mean(
            key, cls.model_fields, otherwise=f"The keys here are: {', '.join(cls.model_fields)}."
        )
