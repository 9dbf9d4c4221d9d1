"""The `[about]` table: what is shown beside a graph's results. No result depends on it."""

from urllib.parse import quote

from pydantic import Field

from kg_assets.settings.section import Section, WebAddress


class AboutSettings(Section):
    description: str = ""
    licence: str = ""
    target_meaning: str = ""
    """What an edge of the target relation says of its drug and disease."""
    relation_wording: dict[str, str] = Field(default_factory=dict)
    """How to read an edge aloud, by `relation` or, more narrowly, by `head-type relation tail-type`."""
    links: dict[str, WebAddress] = Field(default_factory=dict)
    """A public page for each id prefix. `{id}` stands for what follows the prefix."""

    def wording(self, head_type: str, relation: str, tail_type: str) -> str:
        plain = self.relation_wording.get(relation, relation)
        return self.relation_wording.get(f"{head_type} {relation} {tail_type}", plain)

    def link(self, node_id: str) -> str | None:
        prefix = max((prefix for prefix in self.links if node_id.startswith(prefix)), key=len, default=None)
        if prefix is None:
            return None
        return self.links[prefix].replace("{id}", quote(node_id.removeprefix(prefix), safe=""))
