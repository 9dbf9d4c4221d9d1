"""Block training on all relations: a softmax over blocks of questions x shared negatives."""

from copy import deepcopy

import numpy as np
import torch
from numpy.typing import NDArray
from pykeen.models import Model
from torch import Tensor

from kg_assets.models.architectures import ARCHITECTURES
from kg_assets.models.benchmark.average import RowAverage
from kg_assets.models.benchmark.defaults import layer_rate, relation_rate
from kg_assets.models.benchmark.loss import softmax_loss
from kg_assets.models.benchmark.questions import Questions
from kg_assets.models.benchmark.trained import BenchmarkParams
from kg_assets.models.checkpoint import as_array, as_plain
from kg_assets.models.optimizers import Gathered, Optimizers, load_numbered, numbered, penalty_gradient
from kg_assets.models.scoring import tables
from kg_assets.scores import Indices, Tensors

STEPS_BETWEEN_CHECKS = 200
# A graph that fits in a batch or two is learned by heart in fewer steps.
_MOST_PASSES_BETWEEN_CHECKS = 40


class SoftmaxLearner:
    """To the training loop, a step is a pass over the edges."""

    patience = 3

    def __init__(self, model: Model, params: BenchmarkParams, triples: Indices, *, divisor: int) -> None:
        self._params = params
        self._architecture = ARCHITECTURES[params.model]
        self._device = model.device
        self._steps = 0
        negatives = max(2, params.negatives // divisor)
        self.questions = Questions(
            triples, nodes=model.num_entities, size=params.batch_size, negatives=negatives, seed=params.seed
        )
        self.interval = min(-(-STEPS_BETWEEN_CHECKS // self.questions.batches), _MOST_PASSES_BETWEEN_CHECKS)

        self._layers = model.get_submodule("interaction")
        with torch.no_grad():
            self._architecture.start(self._layers)
        self._moving = list(model.parameters())
        self.model = deepcopy(model)
        """The average of the weights, which ranks better than any one step's."""
        self._averages: dict[Tensor, RowAverage] = {
            weights: RowAverage(average, of=weights)
            for average, weights in zip(self.model.parameters(), self._moving, strict=True)
        }
        edges_per_relation = len(triples) / model.num_real_relations
        self._optimizers = Optimizers(
            model,
            rate=params.learning_rate,
            relation_rate=relation_rate(params, edges_per_relation),
            layer_rate=layer_rate(params),
        )

    def advance(self, passes: int) -> float:
        """Train, and give the mean loss of an answer."""
        losses = [self.step() for _ in range(passes * self.questions.batches)]
        with torch.no_grad():
            for average in self._averages.values():
                average.catch_up(self._steps + 1)
            self._architecture.constrain(tables(self.model.relation_representations))
        is_finite = all(weights.sum().isfinite() for weights in self.model.parameters())
        return float(np.mean(losses)) if is_finite else np.nan

    def state(self) -> Tensors:
        return numbered(self._learned()) | {"plain": as_array(self._steps)}

    def resume(self, state: Tensors) -> None:
        self._steps = as_plain(state["plain"])
        load_numbered(self._learned(), state)

    def _learned(self) -> list[Tensor]:
        averages = [tensor for it in self._averages.values() for tensor in (it.average, it.steps)]
        return [*self._moving, *averages, *self._optimizers.moments]

    def step(self) -> float:
        """Learn from the next batch, and give its mean loss."""
        batch = self.questions.batch(self._steps)
        used, places = np.unique(batch.relations, return_inverse=True)
        tails = np.concatenate([batch.answers, batch.anchors[batch.own], batch.negatives])
        entities = Gathered(self._optimizers.entities, [batch.anchors, tails])
        relations = Gathered(self._optimizers.relations, [used])
        h, t = entities.parts
        sides = self._architecture.mixed_sides(self._layers, h, relations.parts[0], self._tensor(places), t)
        single, shared = sides.split_tails(len(tails) - len(batch.negatives))
        pairs, block = single.pairs(self._tensor(np.concatenate([batch.askers, batch.own]))), shared.scores()

        loss = softmax_loss(batch, pairs=pairs.detach(), block=block.detach())
        # A row is penalized once for each edge that it is in.
        uses = np.bincount(batch.askers), np.arange(len(pairs)) < len(batch.answers)
        pulls = [
            penalty_gradient(side.detach(), self._tensor(times.astype(np.float32)), self._params.penalty)
            for side, times in zip((single.left, single.right), uses, strict=True)
        ]
        torch.autograd.backward(
            [pairs, block, single.left, single.right], [loss.by_pairs, loss.by_block, *pulls]
        )
        self._update(entities, relations)
        return loss.mean

    @torch.no_grad()
    def _update(self, entities: Gathered, relations: Gathered) -> None:
        self._steps += 1
        optimizers = self._optimizers
        for group, rows in (
            (optimizers.entities, entities.rows),
            (optimizers.relations, relations.rows),
            (optimizers.dense, None),
        ):
            for adam in group:
                self._averages[adam.weights].catch_up(self._steps, rows)
        optimizers.update(entities, relations)
        moved = [adam.weights.index_select(0, relations.rows) for adam in optimizers.relations]
        self._architecture.constrain(moved)
        for adam, values in zip(optimizers.relations, moved, strict=True):
            adam.weights.index_copy_(0, relations.rows, values)

    def _tensor(self, array: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(array).to(self._device)
