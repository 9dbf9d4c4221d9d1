"""kg-assets on Hetionet with its default settings, until it reaches the goal or its last pass."""

from contextlib import suppress

import numpy as np

from benchmarks.peers.clock import Clock, Finished
from benchmarks.peers.hetionet_split import load_training_graph
from benchmarks.peers.jobs import Job, Run
from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.ranks import filtered_ranks
from kg_assets.models.benchmark.defaults import default_params
from kg_assets.models.benchmark.training import TrainingOnAll
from kg_assets.settings.benchmark.training import BenchmarkTraining

NO_EDGES = np.empty((0, 3), np.int64)


def measure(job: Job) -> Run:
    graph, arrays = load_training_graph(job.split), dict(np.load(job.split))
    known = KnownEdges.of(graph.nodes, arrays["train"], arrays["valid"], arrays["test"])
    settings = BenchmarkTraining(overrides={"all": {"dimension": 128}}).for_model(job.model)

    clock = Clock(job.seconds, validation_share=float("inf"), goal=job.goal)
    training = TrainingOnAll(graph, default_params(graph, settings), device="cpu")

    def mrr(split: str) -> float:
        return float(np.mean(1 / filtered_ranks(training.scorer, arrays[split], known)))

    with suppress(Finished):
        for _ in training.checks(NO_EDGES):
            clock.tick(lambda: mrr("valid"))
    return Run(clock.curve, {"test_mrr": mrr("test")})
