"""The state of unfinished training, from which it goes on after a kill as if nothing had happened."""

import hashlib
import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from kg_assets.atomic import write_atomically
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
        write_atomically(self._path, hashlib.sha256(content).digest() + content)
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
