"""The state of unfinished training, from which it goes on after a kill as if nothing had happened."""

import hashlib
import json
import os
import time
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from kg_assets.scores import Tensors

EVERY_SECONDS = 20.0
_DIGEST_BYTES = 32


class Checkpoint:
    """One file: a SHA-256, then groups of arrays as safetensors."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._saved = time.monotonic()

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._saved >= EVERY_SECONDS

    def save(self, groups: dict[str, Tensors]) -> None:
        arrays = {f"{group}/{name}": array for group, own in groups.items() for name, array in own.items()}
        content = safetensors.numpy.save(arrays)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        draft = self._path.with_suffix(f".{os.getpid()}.tmp")
        try:
            draft.write_bytes(hashlib.sha256(content).digest() + content)
            draft.replace(self._path)
        finally:
            draft.unlink(missing_ok=True)
        self._saved = time.monotonic()

    def load(self) -> dict[str, Tensors]:
        """Nothing, if there is no checkpoint or it is damaged."""
        content = self._path.read_bytes() if self._path.exists() else b""
        digest, content = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
        groups: dict[str, Tensors] = {}
        if hashlib.sha256(content).digest() == digest:
            for key, array in safetensors.numpy.load(content).items():
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = array
        return groups

    def delete(self) -> None:
        self._path.unlink(missing_ok=True)


def as_array(plain: Any) -> NDArray[np.uint8]:
    """JSON, in a form that is stored beside the tensors."""
    return np.frombuffer(json.dumps(plain).encode(), np.uint8)


def as_plain(array: NDArray[np.generic]) -> Any:
    return json.loads(array.tobytes())
