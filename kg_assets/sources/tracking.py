"""Whether a tracked URL has something newer than the copy here, asked by a conditional request."""

import json
import sys
from pathlib import Path

from kg_assets.settings.file import File

TIMEOUT_SECONDS = 20
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def has_news(file: File, path: Path) -> bool:
    return newer_version(file, path) is not None


def newer_version(file: File, path: Path) -> dict[str, str] | None:
    """The headers that name the server's version, unless that is the one here or the file is not tracked.

    A server that sends no such header is taken to have news every time, and the content then decides.
    """
    if not (file.track and file.url) or file.path:
        return None
    import requests

    try:
        ours = json.loads(_note(path).read_bytes()) if path.exists() else {}
    except (OSError, ValueError):
        ours = {}
    conditions = {_CONDITIONS[header]: value for header, value in ours.items()}
    try:
        with requests.get(file.url, headers=conditions, stream=True, timeout=TIMEOUT_SECONDS) as response:
            response.raise_for_status()
    except requests.RequestException as error:
        if path.exists():
            print(
                f"Cannot check {file.shown_url} ({type(error).__name__}). Using the copy here.",
                file=sys.stderr,
            )
        return None
    theirs = {header: response.headers[header] for header in _CONDITIONS if header in response.headers}
    unchanged = response.status_code == requests.codes.not_modified or (theirs and theirs == ours)
    return None if unchanged else theirs


def record_version(path: Path, version: dict[str, str]) -> None:
    """A note that is cut short is not valid JSON, and costs one more download."""
    _note(path).write_text(json.dumps(version), encoding="utf-8")


def _note(path: Path) -> Path:
    return path.with_name(f".{path.name}.version")
