"""One message for all the database files that could not be had."""

import json
from collections.abc import Mapping

from kg_assets.databases.files import DATABASES
from kg_assets.errors import UserError
from kg_assets.settings.build import BuildSettings


def missing_files(
    causes: Mapping[str, str], settings: BuildSettings, *, as_options: bool = False
) -> UserError:
    """:param causes: by the name of each file, a sentence on why it is not here
    :param as_options: whether to word the remedies for `kg-assets build`, and not for a settings file
    """
    count = "1 database file is" if len(causes) == 1 else f"{len(causes)} database files are"
    lines = [f"{count} missing. Some publishers have moved their files, or ask for a login."]
    for name, cause in causes.items():
        sources, edge_types = _users(name, settings)
        if as_options:
            other = f"--file {name}=PATH"
            without = [f"--leave-out-source {source}" for source in sources]
            without += [f"--leave-out-edge-type {edge_type}" for edge_type in edge_types]
        else:
            other = f'under [source.build], file.{name} = "PATH or URL"'
            keys = {"leave_out_sources": sources, "leave_out_edge_types": edge_types}
            without = [f"{key} = {json.dumps(names)}" for key, names in keys.items() if names]
        lines += [
            f"\n{name}: {DATABASES[name].holds}, published at {DATABASES[name].url}",
            f"  {cause}",
            f"  To use another copy: {other}",
            f"  To build without it: {(' ' if as_options else ' and ').join(without)}",
        ]
    return UserError("\n".join(lines))


def _users(name: str, settings: BuildSettings) -> tuple[list[str], list[str]]:
    """The sources whose every chosen edge type needs a file, and the other edge types that need it."""
    users = [link for link in settings.links() if name in link.files]
    partly = {link.source for link in settings.links() if name not in link.files}
    return (
        sorted({link.source for link in users} - partly),
        sorted({link.relation for link in users if link.source in partly}),
    )
