"""The filtered ranks of Hetionet's test edges from one set of weights, by kg-assets and by PyKEEN."""

import logging
import time

import numpy as np
import torch
from pykeen.evaluation import RankBasedEvaluator

from benchmarks.peers.hetionet_ours import NO_EDGES
from benchmarks.peers.hetionet_split import load_training_graph
from benchmarks.peers.jobs import Job, Run
from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.ranks import filtered_ranks
from kg_assets.models.benchmark.scoring import scorer_of, to_pykeen
from kg_assets.models.benchmark.training import train_on_all
from kg_assets.settings.benchmark.training import BenchmarkTraining

_BATCHES = (2, 8, 32, 128, 256)

# It warns at every evaluation that the device is a CPU.
logging.getLogger("torch_max_mem").setLevel(logging.ERROR)


def measure(job: Job) -> Run:
    graph, arrays = load_training_graph(job.split), dict(np.load(job.split))
    settings = BenchmarkTraining(overrides={"all": {"dimension": 128, "passes": 3}})
    trained = train_on_all(graph, NO_EDGES, model=job.model, settings=settings, device="cpu")
    model, scorer = to_pykeen(trained, graph)[0], scorer_of(trained, device="cpu")
    train, valid, test = (arrays[split] for split in ("train", "valid", "test"))

    def by_pykeen(edges: np.ndarray, batch_size: int) -> tuple[float, np.ndarray]:
        evaluator = RankBasedEvaluator(metrics=["mrr"], add_defaults=False, clear_on_finalize=False)
        start = time.process_time()
        evaluator.evaluate(
            model,
            torch.from_numpy(edges),
            batch_size=batch_size,
            additional_filter_triples=[torch.from_numpy(train), torch.from_numpy(valid)],
            use_tqdm=False,
        )
        ranks = [np.concatenate(evaluator.ranks[side, "realistic"]) for side in ("head", "tail")]
        return time.process_time() - start, np.column_stack(ranks)

    sample = np.random.default_rng(0).permutation(test)[: max(_BATCHES)]
    batch_size = min(_BATCHES, key=lambda size: by_pykeen(sample, size)[0])
    their_seconds, theirs = by_pykeen(test, batch_size)

    start = time.process_time()
    ours = filtered_ranks(scorer, test, KnownEdges.of(graph.nodes, train, valid, test))
    return Run(
        figures={
            "ours": time.process_time() - start,
            "pykeen": their_seconds,
            "batch_size": batch_size,
            "same": float(np.mean(ours == theirs)),
            "rank_difference": float(np.abs(ours - theirs).max()),
            "mrr_difference": float(abs(np.mean(1 / ours - 1 / theirs.astype(np.float64)))),
        }
    )
