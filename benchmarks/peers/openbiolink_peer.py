"""A peer on OpenBioLink, scored by its own code."""

import numpy as np
import torch

from benchmarks.peers.clock import Clock
from benchmarks.peers.jobs import Job, Run
from benchmarks.peers.precision import Precision


def measure(job: Job) -> Run:
    # Each library is imported alone, so that peak memory is its own.
    if job.work == "torchkge":
        from benchmarks.peers.torchkge_training import score_block, train
    else:
        from benchmarks.peers.pykeen_training import score_block, train

    arrays = dict(np.load(job.split))
    precision = Precision(arrays)
    heads, tails = torch.from_numpy(precision.heads), torch.from_numpy(precision.tails)
    copies = np.where(arrays["train"][:, 1] == precision.relation, job.recipe.target_copies, 1)
    triples = torch.from_numpy(arrays["train"].repeat(copies, axis=0))
    clock = Clock(job.seconds, validation_share=0.06)
    train(
        job,
        triples,
        (len(arrays["ids"]), len(arrays["relations"])),
        clock,
        lambda model: precision(score_block(model, heads, precision.relation, tails).numpy()),
    )
    return Run(clock.curve)
