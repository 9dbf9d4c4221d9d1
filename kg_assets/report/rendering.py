"""The templates. Every value is escaped, so a name such as `<script>` stays text."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_ENVIRONMENT = Environment(
    loader=PackageLoader("kg_assets.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters["number"] = lambda value, form=",": "" if value is None else format(value, form)


def render(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(values)
