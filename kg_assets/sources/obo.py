"""The terms of an ontology in the OBO format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_TAGS = ("id:", "name:", "alt_id:", "is_a:", "relationship:", "xref:", "is_obsolete:")


@dataclass(frozen=True)
class Term:
    id: str
    name: str | None
    obsolete: bool
    facts: list[tuple[str, str]]
    """Each `alt_id`, `xref`, `is_a` and relationship, such as `part_of`, with the id that it names."""


def read_terms(lines: Iterable[str]) -> list[Term]:
    # Imported here because it loads NetworkX.
    from obonet.read import get_sections

    terms = []
    for stanza in get_sections(_wanted(lines))[1]:
        facts = [(tag, value) for tag in ("alt_id", "xref", "is_a") for value in stanza.get(tag, ())]
        facts += [value.partition(" ")[::2] for value in stanza.get("relationship", ())]
        # An xref may be followed by its description.
        facts = [(tag, _unescaped(value).partition(" ")[0]) for tag, value in facts]
        name = _unescaped(stanza["name"]) if "name" in stanza else None
        if "id" in stanza:
            terms.append(Term(_unescaped(stanza["id"]), name, stanza.get("is_obsolete") == "true", facts))
    return terms


def _wanted(lines: Iterable[str]) -> Iterator[str]:
    """Definitions and synonyms are most of a file, and would take most of the parser's time."""
    yield "format-version: 1.2"
    for line in lines:
        if line.startswith("["):
            yield from ("", line)
        elif line.startswith(_TAGS):
            # Braces in a name are part of it.
            yield line.replace(" {", r" \{") if line.startswith("name:") else line


def _unescaped(value: str) -> str:
    return value.replace("\\", "").strip()
