"""Block training: binary cross-entropy on whole blocks of heads x tails."""

from copy import deepcopy

import numpy as np
import torch
from numpy.typing import NDArray
from pykeen.models import Model
from torch import Tensor
from torch.nn.functional import softplus

from kg_assets.graph.indexed import KnownGraph
from kg_assets.models.architectures import ARCHITECTURES
from kg_assets.models.batches import Block, Nodes, SideBlocks, TargetBlocks
from kg_assets.models.checkpoint import as_array, as_plain
from kg_assets.models.optimizers import Gathered, Optimizers, load_numbered, numbered, penalty_gradient
from kg_assets.models.scoring import tables
from kg_assets.models.trained import Params
from kg_assets.scores import Indices, Tensors

_SIDE_BLOCKS = 3
_AVERAGING_RATE = 0.1


class BlockLearner:
    """A step is one block of the target relation and a few of the other edges."""

    patience = 4

    def __init__(
        self, model: Model, params: Params, graph: KnownGraph, triples: Indices, *, target: int, divisor: int
    ) -> None:
        self._params = params
        self._architecture = ARCHITECTURES[params.model]
        self._device = model.device
        self._random = np.random.default_rng(params.seed)
        self._steps = 0
        self._target = TargetBlocks(graph, relation=target, cells=self._architecture.cells // divisor)
        self._side = SideBlocks(graph, triples, target=target, size=params.batch_size)
        # Where a step sees a small part of the matrix, progress takes more steps to show.
        self.interval = 10 * int(np.clip(self._target.parts**0.5 / 2, 1, 5))
        self._offsets: dict[int, Tensor] = {}

        self._layers = model.get_submodule("interaction")
        with torch.no_grad():
            self._architecture.start(self._layers)
        self._moving = list(model.parameters())
        self.model = deepcopy(model)
        """A moving average of the weights, which ranks better than any one step's."""
        self._averages = list(self.model.parameters())

        rate = params.learning_rate
        shared_rate = rate * self._architecture.shared_rate(params.dimension)
        self._optimizers = Optimizers(model, rate=rate, relation_rate=shared_rate, layer_rate=shared_rate)

    def advance(self, steps: int) -> float:
        """Train, and give the last step's mean loss over its target block."""
        for _ in range(steps):
            scores, edges = self._step()
        logits = scores + self._offsets[0]
        self._architecture.constrain(tables(self.model.relation_representations))
        return float(softplus(logits).sum() - logits.take(edges).sum()) / logits.numel()

    def state(self) -> Tensors:
        offsets = {group: offset.item() for group, offset in self._offsets.items()}
        plain = as_array([self._steps, offsets, self._random.bit_generator.state])
        return numbered(self._learned()) | {"plain": plain}

    def resume(self, state: Tensors) -> None:
        self._steps, offsets, self._random.bit_generator.state = as_plain(state["plain"])
        self._offsets = {int(group): torch.tensor(it, device=self._device) for group, it in offsets.items()}
        load_numbered(self._learned(), state)

    def _learned(self) -> list[Tensor]:
        return [*self._moving, *self._averages, *self._optimizers.moments]

    def _step(self) -> tuple[Tensor, Tensor]:
        """The target block's scores, and where its edges are."""
        blocks = [self._target.draw(self._random)]
        if self._params.side_weight:
            blocks += self._side.draw(self._random, count=_SIDE_BLOCKS)
        entities = Gathered(
            self._optimizers.entities, [nodes.ids for b in blocks for nodes in (b.heads, b.tails)]
        )
        relations = Gathered(self._optimizers.relations, [np.array([block.relation]) for block in blocks])

        outputs: list[Tensor] = []
        gradients: list[Tensor] = []
        for number, block in enumerate(blocks):
            h, t = entities.parts[2 * number : 2 * number + 2]
            sides = self._architecture.sides(
                self._layers, h, [rows[0] for rows in relations.parts[number]], t
            )
            weight = self._params.side_weight if block.group else 1.0
            scores = sides.scores()
            outputs += [scores, sides.left, sides.right]
            gradients += [
                self._errors(block, scores.detach(), weight),
                self._pull(block.heads, sides.left.detach(), weight),
                self._pull(block.tails, sides.right.detach(), weight),
            ]
        # The gradients of the loss and of the penalty are known, so neither is ever computed.
        torch.autograd.backward(outputs, gradients)

        with torch.no_grad():
            self._optimizers.update(entities, relations)
            self._architecture.constrain([table.weights for table in self._optimizers.relations])
            self._steps += 1
            for average, weights in zip(self._averages, self._moving, strict=True):
                average.lerp_(weights, max(_AVERAGING_RATE, 3 / (self._steps + 2)))
        return outputs[0].detach(), self._tensor(blocks[0].edges)

    def _errors(self, block: Block, scores: Tensor, weight: float) -> Tensor:
        """The gradient of the block's summed cross-entropy by its scores, shape: (heads, tails)."""
        edges = self._tensor(block.edges)
        if block.group not in self._offsets:
            odds = (len(edges) + 1) / (scores.numel() - len(edges) + 1)
            self._offsets[block.group] = float(np.log(odds)) - scores.mean()
        offset = self._offsets[block.group]
        if block.group:
            # With the degrees given, these edges teach which nodes belong together and not which are hubs.
            heads, tails = (
                self._tensor(n.log_degrees - n.log_degrees.mean()) for n in (block.heads, block.tails)
            )
            errors = (scores + (heads + offset)[:, None]).add_(tails).sigmoid_()
        else:
            errors = (scores + offset).sigmoid_()
        labels = torch.ones(len(edges), device=self._device)
        errors.put_(edges, -labels, accumulate=True)
        if block.priors:
            errors.addmm_(*map(self._tensor, block.priors), alpha=-1)
        if block.heads.weights is not None and block.tails.weights is not None:
            heads, tails = self._tensor(block.heads.weights), self._tensor(block.tails.weights)
            errors.mul_(heads[:, None]).mul_(tails)
            labels = heads[edges // len(tails)] * tails[edges % len(tails)]
        # The offset moves to where the block would be given as many edges as it has.
        offset -= (errors.sum() / (labels.sum() + 1)).clamp(min=-0.9).log1p()
        return errors if weight == 1 else errors.mul_(weight)

    def _pull(self, nodes: Nodes, side: Tensor, weight: float) -> Tensor:
        return penalty_gradient(side, self._tensor(nodes.penalties), self._params.penalty * weight)

    def _tensor(self, array: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(array).to(self._device)
