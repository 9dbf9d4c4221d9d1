"""Train models side by side, each in a process of its own so that one crash cannot take the others."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, cast

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder


def forking() -> Any:
    """A context whose processes are forked from one that has imported torch and Dagster."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    from multiprocessing import forkserver

    multiprocessing.set_forkserver_preload(["kg_assets.defs.preload"])
    # The server would look for modules in the current folder first, and might find another kg-assets.
    os.environ["PYTHONSAFEPATH"] = "1"
    forkserver.ensure_running()
    return multiprocessing.get_context("forkserver")


def warm_up() -> Any:
    """Start the imports now, while this process has other work."""
    # Ctrl-C reaches every process of the terminal. The parent alone answers it, by ending the workers.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return forking()
    finally:
        signal.signal(signal.SIGINT, handler)


def train_models(
    folder: DataFolder, kg: str, assets: Mapping[str, Sequence[str]], *, slots: int
) -> Iterator[tuple[str, str | None]]:
    """Make each model's assets. Yields each model as it ends, with the reason if it failed."""
    context, waiting = warm_up(), list(assets)
    running: dict[Connection, tuple[str, BaseProcess]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < slots:
                model = waiting.pop(0)
                receiver, sender = context.Pipe(duplex=False)
                process = context.Process(target=_work, args=(folder, kg, model, assets[model], sender))
                process.start()
                sender.close()
                running[receiver] = model, process
            for receiver in cast(list[Connection], wait(running)):
                model, process = running.pop(receiver)
                try:
                    failure = receiver.recv()
                except EOFError:
                    failure = "its process was killed, perhaps for want of memory"
                process.join()
                yield model, failure
    finally:
        for _, process in running.values():
            process.kill()
            process.join()


def _work(folder: DataFolder, kg: str, model: str, assets: Sequence[str], result: Connection) -> None:
    from kg_assets.defs.launch import materialize

    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        materialize(folder, kg, assets, model=model)
    except KeyboardInterrupt:
        pass
    except Exception as error:
        result.send(str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}")
    else:
        result.send(None)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
