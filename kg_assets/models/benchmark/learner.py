"""Block training on all relations: a softmax over blocks of questions x shared negatives."""

from copy import deepcopy

import numpy as np
import torch
from pykeen.models import Model
from torch import Tensor
from torch.nn.functional import softplus

from kg_assets.models.architectures import ARCHITECTURES
from kg_assets.models.benchmark.average import RowAverage
from kg_assets.models.benchmark.defaults import shared_rate
from kg_assets.models.benchmark.questions import Batch, Questions
from kg_assets.models.benchmark.trained import BenchmarkParams
from kg_assets.models.checkpoint import as_array, as_plain
from kg_assets.models.optimizers import Gathered, Optimizers, load_numbered, numbered
from kg_assets.models.scoring import tables
from kg_assets.scores import Indices, Tensors

_STEPS_BETWEEN_CHECKS = 100
# Smaller terms of a softmax would make subnormal numbers, on which some processors crawl.
_LEAST_LOGIT = -40.0
_RULED_OUT = -1e9
SELF = 1
NORM = 2
CENTRE = 1
ZLOSS = 0.1


class SoftmaxLearner:
    """To the training loop, a step is a pass over the edges."""

    patience = 3

    def __init__(self, model: Model, params: BenchmarkParams, triples: Indices, *, divisor: int) -> None:
        self._params = params
        self._architecture = ARCHITECTURES[params.model]
        self._device = model.device
        self._nodes = model.num_entities
        self._steps = 0
        negatives = max(2, params.negatives // divisor)
        self.questions = Questions(
            triples, nodes=self._nodes, size=params.batch_size, negatives=negatives, seed=params.seed
        )
        self.interval = -(-_STEPS_BETWEEN_CHECKS // self.questions.batches)

        self._layers = model.get_submodule("interaction")
        with torch.no_grad():
            self._architecture.start(self._layers)
        self._moving = list(model.parameters())
        self.model = deepcopy(model)
        """The average of the weights, which ranks better than any one step's."""
        self._averages = {
            weights: RowAverage(average, of=weights)
            for average, weights in zip(self.model.parameters(), self._moving, strict=True)
        }
        self._optimizers = Optimizers(model, rate=params.learning_rate, shared_rate=shared_rate(params))

    def advance(self, passes: int) -> float:
        """Train, and give the mean loss of an answer."""
        losses = [self.step().item() for _ in range(passes * self.questions.batches)]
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

    def step(self) -> Tensor:
        """Learn from the next batch, and give its mean loss."""
        batch = self.questions.batch(self._steps)
        n = len(batch.answers)
        own = np.arange(len(batch.anchors) if SELF and len(batch.negatives) < self._nodes else 0)
        used, places = np.unique(batch.relations, return_inverse=True)
        tails = np.concatenate([batch.answers, batch.anchors[own], batch.negatives])
        entities = Gathered(self._optimizers.entities, [batch.anchors, tails])
        relations = Gathered(self._optimizers.relations, [used])
        h, t = entities.parts
        sides = self._architecture.mixed_sides(self._layers, h, relations.parts[0], self._tensor(places), t)
        paired, against = sides.split_tails(n + len(own))
        askers = self._tensor(batch.askers)
        right, wrong = paired.pairs(self._tensor(np.concatenate([batch.askers, own]))), against.scores()

        with torch.no_grad():
            logits = wrong + self._tensor(batch.log_weights)
            logits.view(-1).index_fill_(0, self._tensor(batch.known), _RULED_OUT)
            top = logits.amax(dim=1)
            terms = logits.sub_(top[:, None]).clamp_(min=_LEAST_LOGIT).exp_()
            rivals = terms.sum(dim=1).log() + top
            if len(own):
                rivals = torch.logaddexp(rivals, right[n:])
            gaps = rivals[askers] - right[:n]
            misses = gaps.sigmoid()
            pushes = torch.zeros_like(rivals).index_add_(0, askers, misses)
            counts = askers.bincount()[:, None]
            if ZLOSS:
                off = rivals - self._tensor(batch.totals).log()
                pushes += ZLOSS * counts[:, 0] * (off - off.mean())
            errors = terms.mul_((pushes * (top - rivals).exp())[:, None])
            to_right = torch.cat([-misses, pushes * (right[n:] - rivals).exp()]) if len(own) else -misses
            pull_right = self._pull(paired.right)
            pull_right[n:] = 0
            pull_left = self._pull(paired.left).mul_(counts)
        torch.autograd.backward(
            [right, wrong, paired.left, paired.right], [to_right, errors, pull_left, pull_right]
        )
        self._update(entities, relations)
        return softplus(gaps).mean()

    def _pull(self, side: Tensor) -> Tensor:
        if CENTRE:
            side = side - side.mean(dim=0)
        return side * self._params.penalty if NORM == 2 else side.abs().mul_(side).mul_(self._params.penalty)

    @torch.no_grad()
    def _update(self, entities: Gathered, relations: Gathered) -> None:
        self._steps += 1
        optimizers = self._optimizers
        groups = (
            (optimizers.entities, entities.rows),
            (optimizers.relations, relations.rows),
            (optimizers.dense, None),
        )
        for group, rows in groups:
            for adam in group:
                self._averages[adam.weights].catch_up(self._steps, rows)
        optimizers.update(entities, relations)
        moved = [adam.weights.index_select(0, relations.rows) for adam in optimizers.relations]
        self._architecture.constrain(moved)
        for adam, values in zip(optimizers.relations, moved, strict=True):
            adam.weights.index_copy_(0, relations.rows, values)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)
