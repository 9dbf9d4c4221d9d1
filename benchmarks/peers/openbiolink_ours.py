"""kg-assets on OpenBioLink with its default settings, to its last step."""

from contextlib import suppress

import numpy as np

from benchmarks.peers.clock import Clock, Finished
from benchmarks.peers.jobs import Job, Run
from benchmarks.peers.openbiolink_split import load_known_graph
from benchmarks.peers.precision import Precision
from kg_assets.models.block_learner import BlockLearner
from kg_assets.models.defaults import default_params
from kg_assets.models.export import new_model, numbered_factory, relations_of, triples_of
from kg_assets.models.scoring import score_block
from kg_assets.settings.training import TrainingSettings

_STEPS_PER_CHECK = 2


def measure(job: Job) -> Run:
    graph, precision = load_known_graph(job.split), Precision(np.load(job.split))
    relations = relations_of(graph)
    triples = triples_of(graph, relations)

    clock = Clock(job.seconds, validation_share=float("inf"))
    params = default_params(graph, TrainingSettings().for_model(job.model))
    factory = numbered_factory(params, triples, nodes=len(graph.nodes), relations=len(relations))
    learner = BlockLearner(
        new_model(params, factory), params, graph, triples, target=precision.relation, divisor=1
    )

    def validate() -> float:
        block = {"heads": precision.heads, "relation": precision.relation, "tails": precision.tails}
        return precision(score_block(learner.model, params, **block))

    with suppress(Finished):
        for _ in range(params.steps // _STEPS_PER_CHECK):
            learner.advance(_STEPS_PER_CHECK)
            clock.tick(validate)
    return Run(clock.curve)
