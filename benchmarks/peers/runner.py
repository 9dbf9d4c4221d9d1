"""Runs jobs two at a time, each in its own process with one thread, and keeps the peers' results."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from benchmarks.peers.jobs import Job, Run

ONE_THREAD = {f"{name}_THREADS": "1" for name in ("OMP_NUM", "MKL_NUM", "OPENBLAS_NUM", "POLARS_MAX")}
AT_ONCE = 2


def run_jobs(jobs: Sequence[Job], folder: Path, *, reuse: bool) -> dict[Job, Run]:
    """A job that fails lets the others finish before its error is raised."""
    with ThreadPoolExecutor(AT_ONCE) as pool:
        futures = {job: pool.submit(_run, job, folder, reuse) for job in jobs}
    return {job: future.result() for job, future in futures.items()}


def _run(job: Job, folder: Path, reuse: bool) -> Run:
    settings = TypeAdapter(Job).dump_python(job, mode="json", exclude={"split"}, exclude_defaults=True)
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    for _, array in sorted(np.load(job.split).items()):
        digest.update(array.tobytes())
    path = folder / f"{job.task}-{job.model}-{job.work}-{digest.hexdigest()[:10]}.json"
    if not (reuse and path.exists()):
        unfinished = path.with_suffix(".part")
        subprocess.run(
            [sys.executable, "-m", "benchmarks.peers.worker", unfinished],
            input=TypeAdapter(Job).dump_json(job),
            env=os.environ | ONE_THREAD,
            check=True,
        )
        unfinished.write_text(json.dumps({"job": settings} | json.loads(unfinished.read_text())))
        unfinished.replace(path)
        print(f"finished {path.name}", file=sys.stderr, flush=True)
    return TypeAdapter(Run).validate_json(path.read_bytes())
