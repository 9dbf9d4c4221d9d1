"""The process of one measured run. It reads a job on its input, and writes the run to a file."""

import resource
import sys
from importlib import import_module
from pathlib import Path

import torch
from pydantic import TypeAdapter

from benchmarks.peers.jobs import Job, Run

PEERS = ("stock", "pykeen", "torchkge")


def perform(job: Job) -> Run:
    """Only what the job needs is imported, so that peak memory is its own."""
    torch.set_num_threads(1)
    if job.work in ("pykeen", "torchkge"):
        # Adam's moments of rarely seen nodes decay into the denormal range, which is slow.
        torch.set_flush_denormal(True)
    # PyTorch would import these at the first optimizer and the first backward pass, on the clock.
    import_module("torch._dynamo" if job.work in PEERS else "torch.fx.experimental.symbolic_shapes")
    module = "peer" if job.work in PEERS else job.work
    return import_module(f"benchmarks.peers.{job.task}_{module}").measure(job)


if __name__ == "__main__":
    run = perform(TypeAdapter(Job).validate_json(sys.stdin.read()))
    run.figures["peak_gb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    Path(sys.argv[1]).write_bytes(TypeAdapter(Run).dump_json(run))
