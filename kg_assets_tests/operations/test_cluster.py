"""PostgreSQL, Redis, an S3-compatible server, the daemon and two Celery workers, all on loopback."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import dagster as dg
import pytest

from kg_assets.defs.launch import open_instance
from kg_assets.defs.lost_runs import LOST_TAG, celery_app
from kg_assets_tests.command import QUICK_MODELS, Command
from kg_assets_tests.operations.watching import free_port, is_listening, kill_session, service, wait_until

pytestmark = pytest.mark.cluster

SECRET = "made-up-secret-3f9a"
INSTANCE = Path(__file__).parents[2] / "deploy" / "dagster.yaml"


def start_postgres(stack, log):
    programs, port = max(Path("/usr/lib/postgresql").glob("*/bin")), free_port()
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    options = {"cwd": folder}
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
        options["user"] = "postgres"
        shutil.chown(folder, "postgres")
    subprocess.run(
        [programs / "initdb", "-D", "db", "-U", "kg", "-A", "trust", "-E", "UTF8"], check=True, **options
    )
    server = [programs / "postgres", "-D", "db", "-p", port, "-h", "127.0.0.1", "-k", "", "-F"]
    process = stack.enter_context(service(server, log, **options))
    # Its children are in sessions of their own, so it is asked to end them.
    stack.callback(lambda: (process.send_signal(2), process.wait(60)))
    ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
    wait_until(lambda: subprocess.run(ready, check=False).returncode == 0, "PostgreSQL is up")
    return f"postgresql+psycopg2://kg:{SECRET}@127.0.0.1:{port}/postgres"


@pytest.fixture
def servers(tmp_path, monkeypatch):
    """Starts the servers, and sets the environment that docs/cluster.md describes."""
    import boto3

    redis, s3, log = free_port(), free_port(), tmp_path / "servers.log"
    with ExitStack() as stack:
        for command in (
            ["redis-server", "--bind", "127.0.0.1", "--port", redis, "--requirepass", SECRET, "--save", ""],
            [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", s3],
        ):
            stack.enter_context(service(command, log, cwd=tmp_path))
        for name, value in {
            "KG_ASSETS_POSTGRES_URL": start_postgres(stack, log),
            "KG_ASSETS_REDIS_URL": f"redis://:{SECRET}@127.0.0.1:{redis}/0",
            "KG_ASSETS_OUTPUTS": "s3://outputs/kg",
            "KG_ASSETS_TRAINING_QUEUE": "gpu",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{s3}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }.items():
            monkeypatch.setenv(name, value)
        wait_until(lambda: is_listening(redis) and is_listening(s3), "Redis and S3 are up")
        boto3.client("s3").create_bucket(Bucket="outputs")
        yield stack


@pytest.fixture
def local_metrics(demo_run):
    return demo_run("metrics", "demo", "--format", "tsv").stdout


def test_two_workers_give_a_local_runs_metrics_though_one_is_killed(
    local_metrics, servers, tmp_path, monkeypatch
):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    command = Command(tmp_path / "data")
    command.folder.dagster_home.mkdir(parents=True)
    shutil.copy(INSTANCE, command.folder.dagster_home)
    instance = servers.enter_context(open_instance(command.folder))
    environment = command.environment | {"DAGSTER_HOME": str(command.folder.dagster_home)}

    def start(name, *words):
        words = [sys.executable, "-m", *words]
        return servers.enter_context(service(words, tmp_path / f"{name}.log", env=environment))

    celery = ["celery", "-A", "kg_assets.defs.celery_worker", "worker", "-c", 1, "-Q", "dagster,gpu"]
    workers = {name: start(name, *celery, "-n", f"{name}@test") for name in ("one", "two")}
    start("ui", "kg_assets", "ui", "--port", free_port())
    wait_until(instance.get_daemon_heartbeats, "the daemon is up")
    run = start("run", "kg_assets", "run", *(f"--model={model}" for model in QUICK_MODELS))

    trainers = {}

    def training_on_a_worker_after_both_have_trained():
        assert run.poll() is None, (tmp_path / "run.log").read_text()
        for training in instance.get_runs(dg.RunsFilter(job_name="make_model")):
            if training.status == dg.DagsterRunStatus.STARTED and training.run_id not in trainers:
                task = celery_app(instance).AsyncResult(training.tags["dagster-celery/task_id"])
                trainers[training.run_id] = task.info["hostname"].partition("@")[0]
                if len(trainers) == len(QUICK_MODELS):
                    return trainers[training.run_id]
        return None

    kill_session(
        workers[wait_until(training_on_a_worker_after_both_have_trained, "the last model trains", every=0.05)]
    )
    assert run.wait(600) == 0, (tmp_path / "run.log").read_text()

    runs = instance.get_runs()
    assert {trainers[r.run_id] for r in runs if r.run_id in trainers and r.is_success} == {"one", "two"}
    assert [r.job_name for r in runs if LOST_TAG in r.tags] == ["make_model"]
    assert {r.job_name for r in runs if r.tags.get("dagster-celery/queue") == "gpu"} == {"make_model"}
    assert command("metrics", "demo", "--format", "tsv").stdout == local_metrics
    assert not (command.root / "outputs").exists()

    events = [repr(event) for r in runs for event in (r, *instance.all_logs(r.run_id))]
    files = [*tmp_path.glob("*.log"), *(path for path in command.root.rglob("*") if path.is_file())]
    assert not [text for text in events if SECRET in text]
    assert not [path for path in files if SECRET.encode() in path.read_bytes()]
