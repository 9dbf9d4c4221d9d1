"""Block training: binary cross-entropy on whole blocks of heads x tails."""

from copy import deepcopy

import numpy as np
import torch
from numpy.typing import NDArray
from pykeen.models import Model
from torch import Tensor
from torch.nn.functional import softplus

from kg_assets.graph.indexed import KnownGraph
from kg_assets.models.adam import Adam
from kg_assets.models.architectures import ARCHITECTURES
from kg_assets.models.batches import Block, SideBlocks, TargetBlocks
from kg_assets.models.kernels import Sides
from kg_assets.models.scoring import tables
from kg_assets.models.trained import Params
from kg_assets.scores import Indices

X = dict(
    ema=0.9,
    cells=2**20,
    centre=1,
    noise=0.0,
    side_pen=1.0,
    nside=1,
    shared=1.0,
    pos=1.0,
    decay=0.0,
    bias=0.0,
    drop=0.0,
)


class BlockLearner:
    interval = 10
    patience = 5

    def __init__(
        self, model: Model, params: Params, graph: KnownGraph, triples: Indices, *, target: int
    ) -> None:
        self.model = deepcopy(model)
        """A moving average of the weights, which ranks better than any one step's."""
        self._moving = model
        self._params = params
        self._architecture = ARCHITECTURES[params.model]
        self._device = model.device
        self._random = np.random.default_rng(params.seed)
        self._steps = 0
        self._target = TargetBlocks(graph, relation=target, cells=int(X["cells"]))
        self._side = SideBlocks(graph, triples, target=target, size=params.batch_size)
        self._densities = [self._target.density, *(1 / (size + 1) for size in self._side.sizes)]
        self._offsets: dict[int, Tensor] = {}

        rate = params.learning_rate
        shared_rate = rate * self._architecture.shared_rate(params.dimension) * X["shared"]
        self._entities = [Adam(table, rate=rate) for table in tables(model.entity_representations)]
        self._relations = [Adam(table, rate=shared_rate) for table in tables(model.relation_representations)]
        self._layers = [
            Adam(weights, rate=shared_rate) for weights in model.get_submodule("interaction").parameters()
        ]

    def advance(self, steps: int) -> float:
        """Train, and give the last step's loss for each target pair."""
        for _ in range(steps - 1):
            self._step(measure=False)
        loss = self._step(measure=True)
        self._architecture.constrain(tables(self.model.relation_representations))
        return loss

    def _step(self, *, measure: bool) -> float:
        blocks = [self._target.draw(self._random)]
        if self._side.sizes and self._params.side_weight:
            blocks += [self._side.draw(self._random) for _ in range(X["nside"])]
        ends = [nodes.ids for block in blocks for nodes in (block.heads, block.tails)]
        entities = _Gathered(self._entities, ends)
        relations = _Gathered(self._relations, [np.array([block.relation]) for block in blocks])

        loss = 0.0
        for number, block in enumerate(blocks):
            h, t = entities.parts[2 * number : 2 * number + 2]
            r = [rows[0] for rows in relations.parts[number]]
            sides = self._architecture.sides(self._moving.interaction, h, r, t)
            loss += self._backward(block, sides, measure=measure and block.group == 0)

        with torch.no_grad():
            entities.update()
            relations.update()
            for layer in self._layers:
                if layer.weights.grad is not None:
                    layer.update(layer.weights.grad)
                    layer.weights.grad = None
            self._architecture.constrain([table.weights for table in self._relations])
            self._steps += 1
            for average, weights in zip(self.model.parameters(), self._moving.parameters(), strict=True):
                average.lerp_(weights, max(1 - X["ema"], 3 / (self._steps + 2)))
        return loss

    def _backward(self, block: Block, sides: Sides, *, measure: bool) -> float:
        """Add the block's gradient to the weights behind `sides`. The loss itself is computed only on request."""
        weight = self._params.side_weight if block.group else 1.0
        if X["noise"] and not block.group:
            from dataclasses import replace

            scores = replace(
                sides,
                **{
                    k: (v := getattr(sides, k)) + X["noise"] * 3.46 * (torch.rand_like(v) - 0.5)
                    for k in ("left", "right")
                },
            ).scores()
        else:
            scores = sides.scores()
        with torch.no_grad():
            edges = self._tensor(block.edges)
            if block.group not in self._offsets:
                density = self._densities[block.group]
                self._offsets[block.group] = float(np.log(density / (1 - density))) - scores.mean()
            offset = self._offsets[block.group]
            errors = scores + offset
            loss = (
                float(softplus(errors).sum() - errors.take(edges).sum()) / errors.numel() if measure else 0.0
            )
            errors.sigmoid_()
            errors.put_(edges, (errors.take(edges) - 1) * (1 if block.group else X["pos"]))
            if block.priors:
                errors.addmm_(*map(self._tensor, block.priors), alpha=-1)
            if block.sampled:
                errors.mul_(self._tensor(block.heads.weights)[:, None]).mul_(
                    self._tensor(block.tails.weights)
                )
            elif block.group:
                errors.mul_(weight)
            # The offset that predicts as many edges as there are is one Newton step away.
            known = weight * (self._target.edges * X["pos"] if block.group == 0 else len(edges))
            offset -= (errors.sum() / known).clamp(min=-0.9).log1p()
            strength = (
                self._params.penalty
                * weight
                * (X["side_pen"] if block.group else 1 + X["decay"] * 0.97**self._steps)
            )
            pulls = []
            for side, nodes in ((sides.left, block.heads), (sides.right, block.tails)):
                penalties = self._tensor(nodes.penalties * np.float32(strength))
                centred = side - penalties @ side / (penalties.sum() + 1e-12) * X["centre"]
                pulls.append(centred.mul_(penalties[:, None]))
        torch.autograd.backward([scores, sides.left, sides.right], [errors, *pulls])
        return loss

    def _tensor(self, array: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(array).to(self._device)


class _Gathered:
    """Copies of some rows of each table, which collect a step's gradient in place of the whole table."""

    def __init__(self, optimizers: list[Adam], parts: list[Indices]) -> None:
        device = optimizers[0].weights.device
        self._optimizers = optimizers
        self._rows, self._places = (
            torch.from_numpy(ids).to(device) for ids in np.unique(np.concatenate(parts), return_inverse=True)
        )
        self.parts = [
            [table.weights.detach().index_select(0, ids).requires_grad_() for table in optimizers]
            for ids in (torch.from_numpy(part).to(device) for part in parts)
        ]

    def update(self) -> None:
        for table, copies in zip(self._optimizers, zip(*self.parts, strict=True), strict=True):
            each = torch.cat([torch.zeros_like(rows) if rows.grad is None else rows.grad for rows in copies])
            summed = each.new_zeros(len(self._rows), each.shape[1]).index_add_(0, self._places, each)
            table.update_rows(self._rows, summed)
