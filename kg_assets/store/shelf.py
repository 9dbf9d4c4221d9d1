"""Outputs as files. An output is found by the fingerprint of what made it, so a stale one is never found.

SLOT/FINGERPRINT.json    the manifest, written last and in one step
SLOT/VERSION/...         the files that it lists
"""

import hashlib
import json
import shutil
import time
import uuid
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from kg_assets.errors import UserError
from kg_assets.store.lineage import Slot

FORMAT = 1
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
        return digest_of(json.dumps(self.files, sort_keys=True).encode())[:32]


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@dataclass(frozen=True)
class Shelf:
    """The outputs of one graph."""

    root: Path

    def find(self, slot: Slot, fingerprint: str) -> Manifest | None:
        try:
            fields = json.loads(self._manifest_path(slot, fingerprint).read_bytes())
            if fields["format"] > FORMAT:
                raise UserError(
                    f"{self.root} was written by a later kg-assets. Upgrade kg-assets to read it."
                )
            return Manifest(**fields)
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return None

    def put(self, slot: Slot, fingerprint: str, files: Iterable[tuple[str, bytes]]) -> Manifest:
        manifest = Manifest(FORMAT, fingerprint, f"{int(time.time())}-{uuid.uuid4().hex[:8]}", {})
        folder = self.folder(slot, manifest)
        try:
            folder.mkdir(parents=True)
            for name, content in files:
                (folder / name).write_bytes(content)
                manifest.files[name] = digest_of(content)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        earlier = self.find(slot, fingerprint)
        if earlier and earlier.files == manifest.files and self.is_whole(slot, earlier):
            # Another run may be reading the earlier copy.
            shutil.rmtree(folder)
            return earlier
        write_atomically(self._manifest_path(slot, fingerprint), json.dumps(asdict(manifest)).encode())
        return manifest

    def is_whole(self, slot: Slot, manifest: Manifest) -> bool:
        return all(self.get(slot, manifest, name) is not None for name in manifest.files)

    def get(self, slot: Slot, manifest: Manifest, name: str) -> bytes | None:
        """A file's content, unless it is missing or damaged."""
        try:
            content = (self.folder(slot, manifest) / name).read_bytes()
        except FileNotFoundError:
            return None
        return content if digest_of(content) == manifest.files[name] else None

    def drop(self, slot: Slot, manifest: Manifest) -> None:
        self._manifest_path(slot, manifest.fingerprint).unlink(missing_ok=True)
        shutil.rmtree(self.folder(slot, manifest), ignore_errors=True)

    def keep_only(self, slot: Slot, wanted: Collection[Manifest]) -> None:
        """Delete a slot's other outputs. Files with no manifest may still be on their way, and get a day."""
        for manifest in list(self._manifests(slot)):
            if manifest not in wanted:
                self.drop(slot, manifest)
        versions = {manifest.version for manifest in wanted}
        for folder in (self.root / str(slot)).glob("[0-9]*-*"):
            abandoned = time.time() - int(folder.name.split("-")[0]) > _ABANDONED_AFTER_SECONDS
            if abandoned and folder.name not in versions:
                shutil.rmtree(folder, ignore_errors=True)

    def models(self, asset: str) -> list[str]:
        return sorted(path.name for path in (self.root / asset).glob("*"))

    def folder(self, slot: Slot, manifest: Manifest) -> Path:
        return self.root / str(slot) / manifest.version

    def _manifests(self, slot: Slot) -> Iterator[Manifest]:
        return filter(None, (self.find(slot, path.stem) for path in (self.root / str(slot)).glob("*.json")))

    def _manifest_path(self, slot: Slot, fingerprint: str) -> Path:
        return self.root / str(slot) / f"{fingerprint}.json"
