"""The paper's recipe, in PyKEEN's own training loop."""

from pykeen.models import Model
from pykeen.training import LCWATrainingLoop, SLCWATrainingLoop
from pykeen.triples import CoreTriplesFactory

from kg_assets.models.trained import Params


class LoopLearner:
    """A step is an epoch."""

    interval = 50
    patience = 3

    def __init__(self, model: Model, params: Params, factory: CoreTriplesFactory) -> None:
        self.model = model
        self._factory = factory
        self._batch_size = min(params.batch_size, factory.num_triples)
        self._epochs = 0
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
            continue_training=self._epochs > steps,
            use_tqdm=False,
            pin_memory=False,
        )
        return self._loop.losses_per_epochs[-1]
