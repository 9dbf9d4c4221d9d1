"""The one measure of quality on OpenBioLink: validation average precision over the `paper` candidates."""

from collections.abc import Mapping

import numpy as np

from kg_assets.evaluation.candidates import Candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.scores import Matrix


class Precision:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._candidates = Candidates(*(arrays[name] for name in ("drugs", "diseases", "excluded", "hits")))
        self.heads = arrays["drugs"]
        self.relation = int(arrays["target"])
        self.tails = arrays["shape"][0] + arrays["diseases"]

    def __call__(self, scores: Matrix) -> float:
        """From the scores of `heads` x `tails`. A model that has diverged gets 0."""
        if not np.isfinite(scores).all():
            return 0.0
        return HitRanks.of(self._candidates.take(scores), self._candidates).average_precision()
