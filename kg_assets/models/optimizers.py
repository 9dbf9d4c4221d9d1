"""A model's weights as a block learner moves them: the rows that a step uses, and no others."""

import numpy as np
import torch
from pykeen.models import Model
from torch import Tensor

from kg_assets.models.adam import Adam
from kg_assets.models.scoring import tables
from kg_assets.scores import Indices, Tensors


class Optimizers:
    def __init__(self, model: Model, *, rate: float, relation_rate: float, layer_rate: float) -> None:
        layers = model.get_submodule("interaction")
        self.entities = [Adam(table, rate=rate) for table in tables(model.entity_representations)]
        self.relations = [Adam(table, rate=relation_rate) for table in tables(model.relation_representations)]
        self.dense = [Adam(weights, rate=layer_rate) for weights in layers.parameters()]

    @property
    def moments(self) -> list[Tensor]:
        return [moment for adam in (*self.entities, *self.relations, *self.dense) for moment in adam.moments]

    def update(self, entities: "Gathered", relations: "Gathered") -> None:
        entities.update()
        relations.update()
        for layer in self.dense:
            layer.update()


class Gathered:
    """Copies of some rows of each table, which collect a step's gradient in place of the whole table."""

    def __init__(self, optimizers: list[Adam], parts: list[Indices]) -> None:
        device = optimizers[0].weights.device
        self._optimizers = optimizers
        self.rows, self._places = (
            torch.from_numpy(ids).to(device) for ids in np.unique(np.concatenate(parts), return_inverse=True)
        )
        self.parts = [
            [table.weights.detach().index_select(0, ids).requires_grad_() for table in optimizers]
            for ids in (torch.from_numpy(part).to(device) for part in parts)
        ]

    def update(self) -> None:
        for table, copies in zip(self._optimizers, zip(*self.parts, strict=True), strict=True):
            each = torch.cat([torch.zeros_like(rows) if rows.grad is None else rows.grad for rows in copies])
            summed = each.new_zeros(len(self.rows), each.shape[1]).index_add_(0, self._places, each)
            table.update_rows(self.rows, summed)


def numbered(tensors: list[Tensor]) -> Tensors:
    """The tensors as a checkpoint holds them."""
    return {str(number): tensor.detach().cpu().numpy() for number, tensor in enumerate(tensors)}


@torch.no_grad()
def load_numbered(tensors: list[Tensor], state: Tensors) -> None:
    for number, tensor in enumerate(tensors):
        tensor.copy_(torch.tensor(state[str(number)]))


def penalty_gradient(side: Tensor, weights: Tensor, strength: float) -> Tensor:
    """The gradient of the L2 penalty on one side of a block, whose rows have these weights.

    The penalty is on the transformed rows, so a relation cannot escape it by scaling them up. It spares
    their mean, through which a model without biases learns popularity.
    """
    centred = side - (weights / weights.sum()) @ side
    return centred.mul_((weights * strength)[:, None])
