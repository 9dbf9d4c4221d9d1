import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kg_assets.folder import DataFolder


class Publisher(ThreadingHTTPServer):
    """Serves `files` by path. The next `break_off` answers stop half-way."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Download)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.requests, self.break_off = {}, [], 0


class Download(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path not in self.server.files:
            self.send_error(404)
            return
        body = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.server.break_off -= 1
        self.wfile.write(body[: len(body) // 2] if self.server.break_off >= 0 else body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """A test that reached for a publisher's real address fails before any packet leaves."""
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"a test tried to reach {host}")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)


@pytest.fixture
def publisher():
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_url():
    """An address that refuses connections, as every address does offline."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture
def folder(tmp_path):
    folder = DataFolder(tmp_path / "data")
    folder.graphs.mkdir(parents=True)
    return folder
