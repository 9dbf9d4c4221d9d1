"""`kg-assets ui` with its real webserver and daemon, and a source on a loopback server."""

import signal
import sys

import dagster as dg
import pytest
import requests

from kg_assets.defs.automation import UPDATE_TAG
from kg_assets.defs.launch import open_instance
from kg_assets.store.updates import read_update
from kg_assets_tests.command import Command
from kg_assets_tests.operations.watching import free_port, is_listening, service, session_members, wait_until
from kg_assets_tests.own_graph import add_own_graph, edges_text

pytestmark = pytest.mark.slow

OFTEN = 'schedule.every = "1s"'


def test_the_daemon_rebuilds_a_graph_once_for_each_real_change(tmp_path, publisher, monkeypatch):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    command, port = Command(tmp_path / "data"), free_port()
    ui = [sys.executable, "-m", "kg_assets", "ui", "--port", port]
    never_run = add_own_graph(command.folder, "never-run", more=OFTEN)
    local = add_own_graph(command.folder, "local", more=OFTEN)
    command("run", "local", "--model", "mure")

    with (
        service(ui, tmp_path / "log", env=command.environment) as server,
        open_instance(command.folder) as instance,
    ):
        seen = set()

        def new_runs():
            """The graph and job of each run that the daemon has started since the last call."""
            runs = [run for run in instance.get_runs() if UPDATE_TAG in run.tags and run.run_id not in seen]
            seen.update(run.run_id for run in runs)
            return [(run.tags["dagster/partition"], run.job_name) for run in reversed(runs)]

        def after_update(name):
            wait_until(lambda: read_update(command.store(name)), f"{name} is being updated")
            wait_until(
                lambda: not (update := read_update(command.store(name))) or update.failure, "it has ended"
            )
            return new_runs()

        def after_two_checks():
            count = len(publisher.requests)
            wait_until(lambda: len(publisher.requests) >= count + 2, "the URL is checked again")
            return new_runs()

        wait_until(lambda: is_listening(port), "the UI is up")
        assert requests.get(f"http://127.0.0.1:{port}/server_info", timeout=60).ok

        # This graph is added while the daemon runs.
        publisher.files["/kg.tsv"] = edges_text().encode()
        add_own_graph(
            command.folder, "web", source=f'{{ url = "{publisher.url}/kg.tsv", track = true }}', more=OFTEN
        )
        command("run", "web", "--model", "mure")
        never_run.write_text(edges_text(seed=1))
        assert after_two_checks() == []
        assert publisher.not_modified >= 1

        local.write_text("\n".join(reversed(edges_text().splitlines())))
        assert after_update("local") == [("local", "make_graph")] * 2

        first_report = (command.folder.reports / "web.html").read_bytes()
        publisher.files["/kg.tsv"] = edges_text(seed=1).encode()
        rebuilt = [("web", "make_graph")] * 3 + [("web|mure", "make_model"), ("web", "make_results")]
        assert after_update("web") == rebuilt
        assert command.store("web").is_settled()
        assert (command.folder.reports / "web.html").read_bytes() != first_report
        assert after_two_checks() == []

        good = command("predict", "web")
        publisher.files["/kg.tsv"] = edges_text().replace("treats", "cures").encode()
        assert after_update("web") == [("web", "make_graph")] * 2
        assert after_two_checks() == []
        kept = command("predict", "web")
        assert kept.stdout == good.stdout
        assert "The last update failed: No edge has the target relation" in kept.stderr
        assert len(instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE]))) == 1

        server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 0
        assert session_members(server) == []
