"""How a drug borrows diseases from its peers, the other drugs. Transposed, it serves diseases as well."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from kg_assets.ranking.links import scale_columns, unit_rows
from kg_assets.scores import Indices

MAX_PEERS = 3000
MAX_WEIGHTS = 24_000_000
"""Per kind of borrowing. With `MAX_PEERS`, this bounds the time and memory that a large graph takes."""

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Borrowing:
    """Several ways to predict a node's row of the target matrix from the rows of its peers."""

    peer_rows: sparse.csr_array
    """shape: (peers, columns)"""
    weights: list[Floats]
    """For each way, what each node takes from each peer, which is 0 from itself, shape: (peers, nodes)."""
    traits: Floats
    """What is known of each node alone, on a log scale, shape: (traits, nodes)."""

    @classmethod
    def of(cls, treats: sparse.csr_array, profiles: sparse.csr_array, nodes: Indices) -> Self:
        """For the rows `nodes` of `treats`, given each row's other neighbours as the rows of `profiles`."""
        degree = treats.sum(axis=1)
        popularity = np.maximum(treats.sum(axis=0), 1)
        n_peers = min(int(np.count_nonzero(degree)), MAX_PEERS, MAX_WEIGHTS // len(degree))
        peers = np.argsort(-degree, kind="stable")[:n_peers]
        # With the peers first, their own kernel is the leading square of every comparison.
        compared = np.concatenate([peers, np.setdiff1d(nodes, peers)])
        order = np.argsort(compared)
        wanted = order[np.searchsorted(compared, nodes, sorter=order)]

        def products(rows: sparse.csr_array) -> Floats:
            dense: Floats = (rows[peers] @ rows[compared].T).toarray()
            return dense

        damped = scale_columns(treats, popularity**-0.25)
        size = damped.power(2).sum(axis=1)
        overlap = products(damped)
        length = np.sqrt(np.maximum(size, 1e-6))
        cosine = overlap / length[peers, None] / length[compared]
        rarity = np.log((len(degree) + 1) / np.maximum(profiles.sum(axis=0), 1))
        alike = products(unit_rows(scale_columns(profiles, rarity)))

        def regressions() -> Iterator[Floats]:
            # EASE, with a penalty that follows the degree of the node at the end of a typical edge.
            yield _ridge(products(treats), penalty=2 * float(degree @ degree / max(degree.sum(), 1)))
            yield _ridge(cosine, penalty=2)
            yield _ridge(cosine**2, penalty=0.7)
            yield _ridge(cosine + alike / 2, penalty=2)
            yield _ridge((cosine + alike / 2 + 0.3) ** 2, penalty=2)

        def similarities() -> Iterator[Floats]:
            yield cosine
            yield cosine**2 * cosine
            # The share of a peer's row that the node has already: a small peer can be a close guide.
            yield np.square(np.square(overlap / (size[peers, None] + 1)))
            yield alike
            yield alike**2

        weights = [ridge.take(wanted, axis=1) for ridge in regressions()]
        traits = [
            degree[nodes] == 0,
            np.log1p(degree[nodes]),
            np.log1p(treats @ popularity / np.maximum(degree, 1))[nodes],
            np.log1p(profiles.sum(axis=1))[nodes],
        ]
        for similarity in similarities():
            among_peers = similarity[:, :n_peers]
            np.fill_diagonal(among_peers, 0)
            votes = similarity.take(wanted, axis=1)
            support = votes.sum(axis=0)
            # A node with hardly a peer like it should not take a weak peer's word in full.
            votes /= support + 0.05 * among_peers.sum() / max(n_peers, 1) + 1e-9
            weights.append(votes)
            traits.append(np.log(support + 0.01))
        return cls(treats[peers], weights, np.array(traits, np.float32))


def _ridge(kernel: Floats, *, penalty: float) -> Floats:
    """Kernel ridge weights on the peers, for each peer with itself left out and then for each other node.

    Both the kernel and the weights have shape: (peers, peers + other nodes).
    """
    n_peers = len(kernel)
    square = kernel[:, :n_peers].copy()
    square[np.diag_indices(n_peers)] += penalty
    inverse = linalg.inv(square.T, overwrite_a=True, check_finite=False, assume_a="pos").T
    weights = np.empty_like(kernel)
    # NumPy has a BLAS of its own. Taking turns with SciPy's is slow, since the idle one's threads spin.
    weights[:, n_peers:] = linalg.blas.sgemm(1, kernel[:, n_peers:].T, inverse.T).T
    np.divide(inverse, -inverse.diagonal(), out=weights[:, :n_peers])
    np.fill_diagonal(weights[:, :n_peers], 0)
    return weights
