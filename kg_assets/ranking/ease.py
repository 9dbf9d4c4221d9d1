"""EASE (Steck 2019): closed-form ridge regression of each column of a matrix on the other columns."""

import numpy as np
from scipy import linalg, sparse

from kg_assets.scores import Matrix
from kg_assets.threads import blas_threads_for


def ease(treats: sparse.csr_array, *, penalty: float) -> Matrix:
    """EASE on a 0/1 matrix plus EASE on its transpose.

    With P = (Y Y' + penalty I)^-1, the rows are predicted as Y - P Y / diag(P). The push-through identity
    gives the columns' predictions from the same P Y, so one inverse on the smaller side serves both.
    """
    if treats.shape[0] > treats.shape[1]:
        return np.ascontiguousarray(ease(treats.T.tocsr(), penalty=penalty).T)
    gram = (treats @ treats.T).toarray()
    gram[np.diag_indices_from(gram)] += penalty
    with blas_threads_for(len(gram)):
        inverse = linalg.inv(gram, overwrite_a=True, assume_a="pos")
    scores: Matrix = np.ascontiguousarray(inverse @ treats)
    column_diagonal = (1 - treats.multiply(scores).sum(axis=0)) / penalty
    for row, row_diagonal in zip(scores, inverse.diagonal(), strict=True):
        row *= -1 / row_diagonal - 1 / column_diagonal
    scores[treats.nonzero()] += 2
    return scores
