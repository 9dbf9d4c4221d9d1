import errno
import os
import random
import resource
import signal
import sys
import time

import pytest

from kg_assets_tests.command import QUICK_MODELS, Command
from kg_assets_tests.operations.watching import kill_session, service, session_members, wait_until

pytestmark = pytest.mark.slow

RUN = ["run", *(f"--model={model}" for model in QUICK_MODELS)]
KILLS = 20


def answers(command):
    printed = (["rank", "demo", "--top", 10**6], ["predict", "demo", "--top", 1000], ["metrics", "demo"])
    return [command(*arguments, "--format", "tsv").stdout for arguments in printed]


def finished(command):
    """The manifest of each output that has been stored. Making it again would rewrite the file."""
    manifests = (command.root / "outputs").rglob(f"{'[0-9a-f]' * 32}.json")
    return {path: path.stat().st_mtime_ns for path in manifests}


def started(command, tmp_path):
    return service([sys.executable, "-m", "kg_assets", *RUN], tmp_path / "log", env=command.environment)


def wait_for_outputs(command, process, count):
    wait_until(
        lambda: len(finished(command)) >= count or process.poll() is not None, "it stored more", every=0.02
    )


def test_after_kills_at_random_moments_a_run_gives_the_undisturbed_results(demo_run, tmp_path):
    moments, expected, kills = random.Random(0), answers(demo_run), 0
    while kills < KILLS:
        command, kept = Command(tmp_path / f"data-{kills}"), {}
        while True:
            with started(command, tmp_path) as process:
                more = moments.choice([0, 1, 1, 2])
                wait_for_outputs(command, process, len(kept) + more)
                time.sleep(moments.uniform(0, 0.1 if more else 3))
                if kills >= KILLS or process.poll() is not None:
                    assert process.wait(600) == 0, (tmp_path / "log").read_text()
                    break
                # Half of the time the workers are left to notice that their parent has gone.
                (kill_session if moments.random() < 0.5 else type(process).kill)(process)
                wait_until(lambda: not session_members(process), "the workers have gone", seconds=60)
            kills += 1
            assert kept.items() <= finished(command).items()
            kept = finished(command)
        assert kept.items() <= finished(command).items()
        assert answers(command) == expected


@pytest.mark.parametrize("outputs", [1, 5], ids=["reading", "training"])
def test_ctrl_c_ends_every_process_without_a_traceback(tmp_path, outputs):
    command = Command(tmp_path / "data")
    with started(command, tmp_path) as process:
        wait_for_outputs(command, process, outputs)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
        wait_until(lambda: not session_members(process), "the workers have gone", seconds=30)
    assert "Traceback" not in (tmp_path / "log").read_text()
    assert "failed" not in command("list").stdout


def test_two_runs_at_once_both_give_the_undisturbed_results(demo_run, tmp_path):
    command = Command(tmp_path / "data")
    with started(command, tmp_path) as first, started(command, tmp_path) as second:
        assert (first.wait(600), second.wait(600)) == (0, 0), (tmp_path / "log").read_text()
    assert (tmp_path / "log").read_text().count("Training 3 models") == 1
    assert answers(command) == answers(demo_run)


@pytest.mark.parametrize("room", [20_000, 200_000])
def test_after_a_write_that_finds_no_room_a_run_gives_the_undisturbed_results(demo_run, tmp_path, room):
    """A limit on file size stands in for a full disk, which a test cannot make without being root."""
    command = Command(tmp_path / "data")
    with command.start(
        *RUN, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    ) as process:
        _, messages = process.communicate(timeout=600)
    assert process.returncode == 1
    assert "Traceback" not in messages
    assert os.strerror(errno.EFBIG) in messages or "disk" in messages
    command(*RUN)
    assert answers(command) == answers(demo_run)
