"""Start `kg-assets ui`, and ask it for a backfill as its "Materialize all" button does."""

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import requests
from harness import Bench

_LAUNCH = """mutation($given: LaunchBackfillParams!) {
  launchPartitionBackfill(backfillParams: $given) {
    ... on LaunchBackfillSuccess { backfillId } ... on PythonError { message } } }"""
_STATUS = """query($id: String!) {
  partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } } }"""


@contextmanager
def ui(bench: Bench) -> Iterator[str]:
    """The address of a UI that answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    with bench.start(["ui", "--port", port], subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(requests.ConnectionError):
                    requests.get(f"{address}/server_info", timeout=60)
                    break
                time.sleep(0.1)
            yield address
        finally:
            server.terminate()


def backfill(address: str, kg: str, assets: list[str]) -> float:
    """The seconds from the request until Dagster shows the backfill as complete."""

    def ask(query: str, **variables: object) -> dict:
        answer = requests.post(
            f"{address}/graphql", json={"query": query, "variables": variables}, timeout=60
        )
        return next(iter(answer.json()["data"].values()))

    start = time.perf_counter()
    given = {"assetSelection": [{"path": [asset]} for asset in assets], "partitionNames": [kg]}
    launched = ask(_LAUNCH, given=given)
    assert "backfillId" in launched, launched
    while (status := ask(_STATUS, id=launched["backfillId"])["status"]) == "REQUESTED":
        time.sleep(0.5)
    assert status == "COMPLETED_SUCCESS", status
    return time.perf_counter() - start
