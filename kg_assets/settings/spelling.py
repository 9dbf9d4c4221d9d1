"""What to tell a user who has misspelt a name."""

from collections.abc import Iterable
from difflib import get_close_matches


def did_you_mean(name: str, known: Iterable[str], *, otherwise: str) -> str:
    """A sentence that offers the closest known name, in any letter case, if one is close."""
    spellings = {one.lower(): one for one in known}
    close = get_close_matches(name.lower(), spellings, n=1)
    return f"Did you mean '{spellings[close[0]]}'?" if close else otherwise
