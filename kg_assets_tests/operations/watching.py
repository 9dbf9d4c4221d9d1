"""Waiting on, and cleaning up after, the processes that a test starts."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil


def wait_until(condition, what, *, seconds=300, every=0.2):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(every)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def session_members(leader):
    """The live processes of a session that was started with `start_new_session`."""
    members = []
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getsid(process.pid) == leader.pid and process.status() != psutil.STATUS_ZOMBIE:
                members.append(process)
    return members


def kill_session(leader):
    for process in session_members(leader):
        with suppress(psutil.NoSuchProcess):
            process.send_signal(signal.SIGKILL)
    leader.wait()


@contextmanager
def service(command, log, **options):
    """A process in a session of its own, writing to the file `log`."""
    with log.open("ab") as stream:
        words = list(map(str, command))
        # Tests that a shell runs in the background would pass on its deafness to Ctrl-C.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        process = subprocess.Popen(words, stdout=stream, stderr=stream, start_new_session=True, **options)
    try:
        yield process
    finally:
        kill_session(process)
