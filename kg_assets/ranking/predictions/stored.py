"""The stored form of the predictions. Reading it needs neither SciPy nor a model."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.scores import Matrices


@dataclass(frozen=True, kw_only=True)
class Predictions:
    drugs: pl.DataFrame
    """`id`, `name`, `type` and the numbers of `proteins` and `known` pairs, in a score matrix's order."""
    diseases: pl.DataFrame
    target: str
    pairs: pl.DataFrame
    """A row for every pair, drug after drug: `score`, `rank`, `models_agreeing`, `specificity` in tenths and
    the counts of evidence. Tied pairs are in order of id, and pairs that are not new come after the rest."""
    count: int
    """How many pairs are new."""
    listed: pl.DataFrame
    """The pairs that are not new: `drug` and `disease` as positions, and the source's `relation`."""
    models: list[str]
    top_k: int
    """A model agrees with a pair that is among this many of its best."""
    enrichment: pl.DataFrame
    """See `enrichment_by_depth`."""
    depths_match: bool
    """False if the test ranked only held-out diseases or drugs, so that its depths are not these ranks."""
    similar: pl.DataFrame
    """See `similar_nodes`."""
    rankers: Matrices
    """The scores, from every known edge, of the rankers that are not embeddings."""

    @property
    def ranks(self) -> NDArray[np.uint32]:
        """Shape: (drugs, diseases)."""
        return self.pairs["rank"].to_numpy().reshape(len(self.drugs), len(self.diseases))
