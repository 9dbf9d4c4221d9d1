"""The Dagster webserver and daemon."""

import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress

import psutil
import requests

from kg_assets.defs.home import dagster_home
from kg_assets.defs.launch import open_instance, prepare_instance
from kg_assets.defs.lost_runs import fail_lost_runs
from kg_assets.defs.partitions import Partitions
from kg_assets.errors import UserError
from kg_assets.folder import DATA_VARIABLE, OUTPUTS_VARIABLE, DataFolder

HOST = "127.0.0.1"
_MODULE = "kg_assets.definitions"
_GRACE_SECONDS = 10


def serve(folder: DataFolder, *, port: int) -> None:
    """Run until SIGINT or SIGTERM, and leave no process behind."""
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise UserError(
            f"Cannot serve on port {port}: {error.strerror}. Choose another with --port."
        ) from error
    prepare_instance(folder)
    stopping = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: stopping.set())

    home = dagster_home(folder)
    places = {"DAGSTER_HOME": home, DATA_VARIABLE: folder.root, OUTPUTS_VARIABLE: folder.outputs_elsewhere}
    environment = os.environ | {name: str(place) for name, place in places.items()}
    command = ["dagster", "dev", "-m", _MODULE, "--host", HOST, "--port", str(port), "--log-level", "warning"]
    print(f"The UI will be at http://{HOST}:{port} in a few seconds. Ctrl-C stops it.", file=sys.stderr)
    loaded = Partitions.of(folder)
    # The warning points to `dg`, a separate package. In its home, Dagster picks up no stray configuration.
    python = [sys.executable, "-W", "ignore:Function `dev_command`", "-m"]
    server = subprocess.Popen([*python, *command], env=environment, cwd=home)
    try:
        while not stopping.wait(2):
            if server.poll() is not None:
                raise UserError("Dagster stopped by itself. Its messages above say why.")
            if (partitions := Partitions.of(folder)) != loaded and _reload(port):
                loaded = partitions
    finally:
        _stop(server)
        with open_instance(folder) as instance:
            fail_lost_runs(instance)


def _reload(port: int) -> bool:
    """Make the webserver and the daemon see graphs and models that were added after they started."""
    query = f'mutation {{ reloadRepositoryLocation(repositoryLocationName: "{_MODULE}") {{ __typename }} }}'
    with requests.Session() as session, suppress(requests.RequestException):
        session.trust_env = False
        return session.post(f"http://{HOST}:{port}/graphql", json={"query": query}, timeout=120).ok
    return False


def _stop(server: "subprocess.Popen[bytes]") -> None:
    """Dagster's code server outlives it for as long as a run goes on, so what is left is killed."""
    family = psutil.Process().children(recursive=True)
    server.send_signal(signal.SIGINT)
    with suppress(subprocess.TimeoutExpired):
        server.wait(_GRACE_SECONDS)
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(family, timeout=_GRACE_SECONDS)
