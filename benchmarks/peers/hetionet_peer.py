"""PyKEEN on Hetionet, with its weights ranked by matrix products so that validation stays cheap."""

from collections.abc import Mapping
from copy import deepcopy

import numpy as np
import torch
from pykeen.models import ComplEx, Model, TransE
from scipy import sparse

from benchmarks.peers.clock import Clock
from benchmarks.peers.jobs import Job, Run
from benchmarks.peers.pykeen_training import train

_ROWS = 256


class FilteredMrr:
    """Over both sides and against all entities, with every split filtered out and realistic ties."""

    def __init__(self, arrays: Mapping[str, np.ndarray], split: str) -> None:
        self._edges = torch.from_numpy(arrays[split])
        known = np.concatenate([arrays[name] for name in ("train", "valid", "test")])
        nodes, relations = len(arrays["ids"]), len(arrays["relations"])
        self._known = {}
        for anchor in (0, 2):
            keys, asked = (edges[:, anchor] * relations + edges[:, 1] for edges in (known, arrays[split]))
            cells = (np.ones(len(known), bool), (keys, known[:, 2 - anchor]))
            self._known[anchor] = sparse.csr_array(cells, shape=(nodes * relations, nodes))[asked]

    @torch.no_grad()
    def __call__(self, model: Model) -> float:
        entities = _real(model.entity_representations[0]())
        # The nearest entity has the largest product with the query, less half its own squared length.
        bias = entities.square().sum(dim=1) * (0 if isinstance(model, ComplEx) else -0.5)
        ranks = []
        for anchor, known in self._known.items():
            queries, answers = _real(_queries(model, self._edges, anchor)), self._edges[:, 2 - anchor, None]
            for start in range(0, len(queries), _ROWS):
                rows = slice(start, start + _ROWS)
                scores = torch.addmm(bias, queries[rows], entities.T)
                scores -= scores.gather(1, answers[rows])
                scores.numpy()[known[rows].nonzero()] = -1
                # A rival above adds 1 to the rank, a tie adds a half.
                ranks.append(1 + (scores.sign_().sum(dim=1) + len(entities)) / 2)
        return float(torch.cat(ranks).reciprocal().nan_to_num().mean())


def _queries(model: Model, edges: torch.Tensor, anchor: int) -> torch.Tensor:
    """Each anchor, moved by its relation to where the other end should be."""
    relations, forward = edges[:, 1], anchor == 0
    if model.use_inverse_triples:
        relations, forward = 2 * relations + (not forward), True
    nodes, moves = (
        model.entity_representations[0](edges[:, anchor]),
        model.relation_representations[0](relations),
    )
    if isinstance(model, TransE):
        return nodes + moves if forward else nodes - moves
    return nodes * (moves if forward else moves.conj())


def _real(rows: torch.Tensor) -> torch.Tensor:
    return torch.view_as_real(rows).flatten(1) if rows.is_complex() else rows


def measure(job: Job) -> Run:
    arrays = dict(np.load(job.split))
    valid_mrr = FilteredMrr(arrays, "valid")
    best: list[Model] = []

    def validate(model: Model) -> float:
        if job.trial and clock.elapsed < job.seconds:
            return 0.0
        quality = valid_mrr(model)
        if all(quality > point.quality for point in clock.curve):
            best[:] = [deepcopy(model)]
        return quality

    clock = Clock(job.seconds, validation_share=0.05)
    shape = len(arrays["ids"]), len(arrays["relations"])
    train(job, torch.from_numpy(arrays["train"]), shape, clock, validate)
    return Run(clock.curve, {} if job.trial else {"test_mrr": FilteredMrr(arrays, "test")(best[0])})
