import socket

import pytest

from kg_assets.folder import DataFolder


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
