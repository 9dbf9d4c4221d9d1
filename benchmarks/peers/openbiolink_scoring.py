"""Every drug x disease pair scored from one set of weights, by kg-assets and by PyKEEN's quickest call."""

import time
import timeit
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from pykeen.models import Model

from benchmarks.peers import pykeen_training
from benchmarks.peers.jobs import Job, Run
from benchmarks.peers.openbiolink_split import load_known_graph
from kg_assets.models.defaults import default_params
from kg_assets.models.export import restore
from kg_assets.models.scoring import score_block
from kg_assets.models.training import Training
from kg_assets.settings.training import TrainingSettings

_BATCHES = (8, 32, 128, 1024)


def _seconds(call: Callable[[], object], *, repeat: int) -> float:
    return min(timeit.repeat(call, timer=time.process_time, number=1, repeat=repeat))


def _by_tail(
    model: Model, heads: torch.Tensor, relation: int, tails: torch.Tensor, rows: int
) -> torch.Tensor:
    pairs = torch.column_stack([torch.full_like(tails, relation), tails])
    return torch.cat([model.predict_h(some, heads=heads) for some in pairs.split(rows)]).T


def measure(job: Job) -> Run:
    graph = load_known_graph(job.split)
    params = replace(default_params(graph, TrainingSettings().for_model(job.model)), steps=20)
    trained = Training(graph, params, device="cpu", divisor=1).run(np.empty((0, 2), np.int64), None)
    model, relation = restore(trained), trained.relations.index(graph.target)
    heads, tails = np.arange(graph.n_drugs), graph.n_drugs + np.arange(graph.n_diseases)
    ours = partial(score_block, model, params, heads=heads, relation=relation, tails=tails)
    calls = [
        partial(call, model, torch.from_numpy(heads), relation, torch.from_numpy(tails), rows)
        for call in (pykeen_training.score_block, _by_tail)
        for rows in _BATCHES
    ]
    with torch.inference_mode():
        quickest = min(calls, key=partial(_seconds, repeat=2))
        theirs, seconds = quickest().numpy(), _seconds(quickest, repeat=9)
    difference = float(np.abs(ours() - theirs).max() / theirs.std())
    return Run(figures={"pykeen": seconds, "ours": _seconds(ours, repeat=9), "difference": difference})
