"""How many models this machine can train side by side."""

import getpass
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Literal, TypeAlias, cast, get_args

import psutil
from filelock import FileLock, Timeout
from joblib import cpu_count

from kg_assets.errors import UserError

Device: TypeAlias = Literal["auto", "cpu", "cuda"]
DEVICE_VARIABLE = "KG_ASSETS_DEVICE"

_WORKER_BYTES = 500_000_000


def checked_device(name: str) -> Device:
    if name not in get_args(Device):
        raise UserError(f"'{name}' is not a device. Set {DEVICE_VARIABLE} to auto, cpu or cuda.")
    return cast(Device, name)


def requested_device() -> Device:
    return checked_device(os.environ.get(DEVICE_VARIABLE) or "auto")


def check_device() -> None:
    """Fail once, before any model does."""
    if requested_device() == "cuda" and not gpu_count():
        raise UserError(
            f"{DEVICE_VARIABLE} is 'cuda', but PyTorch finds no CUDA device. Set it to auto or cpu."
        )


def gpu_count() -> int:
    # Importing torch takes seconds, which a machine with no driver need not pay.
    if not shutil.which("nvidia-smi"):
        return 0
    from kg_assets.models.device import cuda_devices

    return cuda_devices()


def cores() -> int:
    """Those that this process may use."""
    return int(cpu_count())


def training_slots() -> int:
    """One for each GPU, or for each core if there is none."""
    return (gpu_count() if requested_device() != "cpu" else 0) or cores()


def models_at_once(bytes_each: int) -> int:
    """The training slots that free memory can fill, if a model holds this much beside its libraries."""
    room = psutil.virtual_memory().available // (_WORKER_BYTES + bytes_each)
    return max(1, min(training_slots(), room))


@contextmanager
def free_gpu() -> Iterator[int]:
    """Wait for a GPU that no other model holds. The system lets go of the lock if its holder is killed."""
    locks = Path(tempfile.gettempdir()) / f"kg-assets-{getpass.getuser()}"
    for index in cycle(range(max(gpu_count(), 1))):
        try:
            held = FileLock(locks / f"gpu-{index}.lock").acquire(blocking=False)
        except Timeout:
            time.sleep(0.05)
            continue
        with held:
            yield index
        return
