"""The Dagster webserver and daemon."""

import os
import signal
import socket
import subprocess
import sys

from kg_assets.defs.home import dagster_home
from kg_assets.defs.launch import prepare_instance
from kg_assets.errors import UserError
from kg_assets.folder import DATA_VARIABLE, DataFolder

HOST = "127.0.0.1"


def serve(folder: DataFolder, *, port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise UserError(
            f"Cannot serve on port {port}: {error.strerror}. Choose another with --port."
        ) from error
    prepare_instance(folder)
    environment = os.environ | {"DAGSTER_HOME": str(dagster_home(folder)), DATA_VARIABLE: str(folder.root)}
    command = ["dagster", "dev", "-m", "kg_assets.definitions", "--host", HOST, "--port", str(port)]
    with subprocess.Popen([sys.executable, "-m", *command], env=environment) as server:
        signal.signal(signal.SIGTERM, lambda *_: server.send_signal(signal.SIGINT))
        signal.signal(signal.SIGINT, lambda *_: server.send_signal(signal.SIGINT))
        server.wait()
