"""The paper's recipe, in PyKEEN's own training loop."""

from collections import defaultdict

import torch
from pykeen.models import Model
from pykeen.training import LCWATrainingLoop, SLCWATrainingLoop
from pykeen.triples import CoreTriplesFactory

from kg_assets.models.trained import Params
from kg_assets.scores import Tensors

_LCWA_VALUES = 2**21


class LoopLearner:
    """A step is an epoch."""

    interval = 50
    patience = 3

    def __init__(
        self, model: Model, params: Params, factory: CoreTriplesFactory, *, divisor: int = 1
    ) -> None:
        self.model = model
        self._factory = factory
        self._batch_size = min(max(params.batch_size // divisor, 2), factory.num_triples)
        # LCWA holds a vector for every node and row of a batch: 20 GB on OpenBioLink, if not in parts.
        rows = max(1, _LCWA_VALUES // (factory.num_entities * params.dimension))
        self._sub_batch_size = min(rows, self._batch_size) if params.model == "rotate" else None
        self._epochs = 0
        self._under_way = False
        self._loop = (LCWATrainingLoop if params.model == "rotate" else SLCWATrainingLoop)(
            model=model,
            triples_factory=factory,
            optimizer="adam" if params.model == "ermlp" else "adagrad",
            optimizer_kwargs={"lr": params.learning_rate},
            automatic_memory_optimization=False,
        )

    def advance(self, steps: int) -> float:
        """Train, and give the last epoch's loss."""
        self._epochs += steps
        self._loop.train(
            self._factory,
            num_epochs=self._epochs,
            batch_size=self._batch_size,
            sub_batch_size=self._sub_batch_size,
            continue_training=self._under_way,
            use_tqdm=False,
            pin_memory=False,
        )
        self._under_way = True
        return self._loop.losses_per_epochs[-1]

    def state(self) -> Tensors:
        tensors = {f"model {name}": tensor for name, tensor in self.model.state_dict().items()}
        for number, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{number} {name}": tensor for name, tensor in moments.items()}
        tensors["random state"] = torch.get_rng_state()
        return {name: tensor.cpu().numpy() for name, tensor in tensors.items()}

    def resume(self, state: Tensors) -> None:
        groups: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, array in state.items():
            group, _, name = key.partition(" ")
            groups[group][name] = torch.tensor(array)
        self.model.load_state_dict(groups.pop("model"))
        torch.set_rng_state(groups.pop("random")["state"])
        moments = {int(number): own for number, own in groups.items()}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
        self._under_way = True

    @property
    def _optimizer(self) -> torch.optim.Optimizer:
        """PyKEEN replaces it when training starts."""
        assert self._loop.optimizer
        return self._loop.optimizer
