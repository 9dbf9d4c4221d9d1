"""Outputs as files, on a disk or in S3. An output is found by the fingerprint of what made it.

SLOT/FINGERPRINT.json    the manifest, written last and in one step
SLOT/VERSION/...         the files that it lists
"""

import hashlib
import json
import time
import uuid
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import PurePosixPath

import fsspec

from kg_assets.errors import UserError
from kg_assets.store.lineage import Slot

FORMAT = 1
NOTES = "notes.json"
"""The file of an output that is kept out of its digest."""

_ABANDONED_AFTER_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Manifest:
    format: int
    fingerprint: str
    """Of the inputs and settings that made the output."""
    version: str
    """The folder that holds the files."""
    files: dict[str, str]
    """The SHA-256 of each."""

    @property
    def digest(self) -> str:
        """Of the content. An output that comes out the same leaves everything below it up to date."""
        content = {name: digest for name, digest in self.files.items() if name != NOTES}
        return digest_of(json.dumps(content, sort_keys=True).encode())[:32]


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Shelf:
    """The outputs of one graph."""

    def __init__(self, location: str) -> None:
        self.location = location
        # Other processes write here too, so a listing is never reused.
        remote = location.startswith("s3://")
        options = {"use_listings_cache": False} if remote else {"auto_mkdir": True}
        self._files = fsspec.filesystem("s3" if remote else "file", **options)

    def find(self, slot: Slot, fingerprint: str) -> Manifest | None:
        try:
            fields = json.loads(self.read(f"{slot}/{fingerprint}.json") or b"")
            if fields["format"] > FORMAT:
                raise UserError(f"{self.location} was written by a later kg-assets. Upgrade to read it.")
            return Manifest(**fields)
        except (ValueError, TypeError, KeyError):
            return None

    def put(self, slot: Slot, fingerprint: str, files: Iterable[tuple[str, bytes]]) -> Manifest:
        manifest = Manifest(FORMAT, fingerprint, f"{int(time.time())}-{uuid.uuid4().hex[:8]}", {})
        folder = f"{slot}/{manifest.version}"
        try:
            for name, content in files:
                self._files.pipe_file(f"{self.location}/{folder}/{name}", content)
                manifest.files[name] = digest_of(content)
        except BaseException:
            self._delete(folder)
            raise
        earlier = self.find(slot, fingerprint)
        if earlier and earlier.files == manifest.files and self.is_whole(slot, earlier):
            # Another run may be reading the earlier copy.
            self._delete(folder)
            return earlier
        self.replace(f"{slot}/{fingerprint}.json", json.dumps(asdict(manifest)).encode())
        return manifest

    def get(self, slot: Slot, manifest: Manifest, name: str) -> bytes | None:
        """A file's content, unless it is missing or damaged."""
        content = self.read(f"{slot}/{manifest.version}/{name}")
        return content if content is not None and digest_of(content) == manifest.files[name] else None

    def is_whole(self, slot: Slot, manifest: Manifest) -> bool:
        return all(self.get(slot, manifest, name) is not None for name in manifest.files)

    def drop(self, slot: Slot, manifest: Manifest) -> None:
        self._delete(f"{slot}/{manifest.fingerprint}.json")
        self._delete(f"{slot}/{manifest.version}")

    def keep_only(self, slot: Slot, wanted: Collection[Manifest]) -> None:
        """Delete a slot's other outputs. Files with no manifest may still be on their way, and get a day."""
        for name in self.names(str(slot)):
            if name.endswith(".json"):
                if (manifest := self.find(slot, name.removesuffix(".json"))) and manifest not in wanted:
                    self.drop(slot, manifest)
            elif (started := name.partition("-")[0]).isdigit():
                abandoned = time.time() - int(started) > _ABANDONED_AFTER_SECONDS
                if abandoned and all(name != manifest.version for manifest in wanted):
                    self._delete(f"{slot}/{name}")

    def names(self, folder: str) -> list[str]:
        try:
            paths = self._files.ls(f"{self.location}/{folder}", detail=False)
        except (FileNotFoundError, NotADirectoryError):
            return []
        return sorted(PurePosixPath(path).name for path in paths)

    def read(self, name: str) -> bytes | None:
        try:
            content: bytes = self._files.cat_file(f"{self.location}/{name}")
        except (FileNotFoundError, NotADirectoryError):
            return None
        return content

    def replace(self, name: str, content: bytes) -> None:
        """Write a file so that a reader finds the old one or the whole new one."""
        draft = f"{name}.{uuid.uuid4().hex[:8]}.tmp"
        try:
            self._files.pipe_file(f"{self.location}/{draft}", content)
            self._files.mv(f"{self.location}/{draft}", f"{self.location}/{name}")
        except BaseException:
            self._delete(draft)
            raise

    def _delete(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self._files.rm(f"{self.location}/{name}", recursive=True)
