"""A seeded synthetic graph of any size, with a mechanism for the models to find.

Proteins fall into modules. A drug binds the proteins of one module, a disease involves those of one
module, and a drug tends to treat the diseases of its own module. Every kind of edge has some noise, and
nodes differ widely in how many edges they draw.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.graph.typed import RawGraph
from kg_assets.scores import Indices
from kg_assets.settings.source import Synthetic

_PAIRS_PER_MODULE = 120
_UNTREATED_SHARE = 0.05
_COLOURS = ("Amber", "Azure", "Coral", "Golden", "Indigo", "Ivory", "Jade", "Olive", "Ruby", "Silver")
_CREATURES = ("Dragon", "Goblin", "Griffin", "Kraken", "Mermaid", "Ogre", "Pixie", "Sphinx", "Troll", "Yeti")


@dataclass(frozen=True)
class _Nodes:
    """The nodes of one type, in order of module."""

    table: pl.DataFrame
    module: Indices
    weight: NDArray[np.float64]

    @classmethod
    def make(cls, rng: np.random.Generator, kind: str, noun: str, *, count: int, modules: int) -> Self:
        numbers = rng.permutation(count).tolist()
        ids = [f"{kind}:{number + 1:0{len(str(count))}}" for number in numbers]
        names = [f"{_COLOURS[n % 10]} {_CREATURES[n // 10 % 10]} {noun} {n + 1}" for n in numbers]
        table = pl.DataFrame({"id": ids, "name": names}).with_columns(type=pl.lit(kind))
        return cls(table, np.arange(count) * modules // count, rng.lognormal(sigma=0.7, size=count))

    def without_some(self, rng: np.random.Generator) -> Self:
        """The same nodes, of which a few are never drawn."""
        weight = self.weight.copy()
        weight[rng.choice(len(weight), round(_UNTREATED_SHARE * len(weight)), replace=False)] = 0
        return type(self)(self.table, self.module, weight)

    def with_hubs(self) -> Self:
        """The same nodes, of which a few take most of the draws."""
        return type(self)(self.table, self.module, self.weight**5)

    def draw(self, rng: np.random.Generator, modules: Indices, *, noise: float) -> Indices:
        """A node of each of these modules, by weight. A share `noise` comes from any module."""
        total = np.concatenate([[0], np.cumsum(self.weight)])
        stray = rng.random(len(modules)) < noise
        low = np.where(stray, 0, total[np.searchsorted(self.module, modules, side="left")])
        high = np.where(stray, total[-1], total[np.searchsorted(self.module, modules, side="right")])
        return np.minimum(np.searchsorted(total, rng.uniform(low, high), side="right"), len(total) - 1) - 1


def synthetic_graph(sizes: Synthetic) -> RawGraph:
    rng = np.random.default_rng(sizes.seed)
    modules = round((sizes.drugs * sizes.diseases / _PAIRS_PER_MODULE) ** 0.5)
    modules = min(modules, sizes.drugs // 4, sizes.diseases // 4, sizes.proteins // 4)
    drugs = _Nodes.make(rng, "drug", "Potion", count=sizes.drugs, modules=modules)
    diseases = _Nodes.make(rng, "disease", "Curse", count=sizes.diseases, modules=modules)
    proteins = _Nodes.make(rng, "protein", "Rune", count=sizes.proteins, modules=modules)

    def link(
        heads: _Nodes, relation: str, tails: _Nodes, *, mean: float, least: int, noise: float
    ) -> pl.DataFrame:
        degrees = least + rng.poisson(mean * heads.weight / heads.weight.mean())
        head = np.repeat(np.arange(len(degrees)), degrees)
        tail = tails.draw(rng, heads.module[head], noise=noise)
        if heads is tails:
            tail = np.where(head == tail, (tail + 1) % len(degrees), tail)
        ends = pl.DataFrame({"head": heads.table["id"].gather(head), "tail": tails.table["id"].gather(tail)})
        return ends.select("head", pl.lit(relation).alias("relation"), "tail").unique(maintain_order=True)

    used, treated = drugs.without_some(rng), diseases.without_some(rng)
    treats = pl.concat(
        [
            link(used, "treats", treated, mean=1.2 * sizes.diseases / modules, least=0, noise=0.01),
            # As in real graphs, a few drugs are tried for everything, and a few diseases get every drug.
            link(used.with_hubs(), "treats", treated, mean=0.25, least=0, noise=1),
            link(used, "treats", treated.with_hubs(), mean=0.25, least=0, noise=1),
        ]
    ).unique(maintain_order=True)
    harms = link(drugs, "contraindicated", diseases, mean=0.15, least=0, noise=1)
    parts = [
        treats,
        harms.join(treats, on=["head", "tail"], how="anti", maintain_order="left"),
        link(drugs, "binds", proteins, mean=4, least=2, noise=0.1),
        link(diseases, "involves", proteins, mean=8, least=3, noise=0.1),
        link(proteins, "interacts", proteins, mean=2, least=1, noise=0.1),
    ]
    return RawGraph({"edges": pl.concat(parts)}, pl.concat([drugs.table, diseases.table, proteins.table]))
