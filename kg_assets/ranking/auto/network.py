"""Fit the stack's network: the average of a few small networks that tell hidden edges from other pairs."""

import numpy as np
from scipy.special import expit

from kg_assets.ranking.auto.folds import Examples
from kg_assets.ranking.auto.peers import Floats
from kg_assets.ranking.auto.recipe import Network

NETWORKS = 2
UNITS = 32
STEPS = 1500
BATCH = 1024
LEARNING_RATE = 0.01
PENALTY = 30.0
"""L2, against the summed loss, so that a graph with few edges gets a simpler network."""
KNEE = 2.0
"""Evidence counts in proportion up to this many times that of a typical edge, and by its log beyond."""
WHITENING_FLOOR = 0.1


def fit_network(examples: Examples, *, ceiling: float, rng: np.random.Generator) -> Network:
    """`ceiling` is the most that any pair's chance of being a hidden edge can be.

    Edges that nobody knows yet are among the negatives, and they look just like the best positives. Without
    a ceiling the network bends its top scores down to fit them.
    """
    knees = KNEE * np.abs(examples.evidence[:, examples.is_edge]).mean(axis=1)
    knees[knees < 1e-6] = 1
    inputs = np.concatenate([np.arcsinh(examples.evidence / knees[:, None]), examples.traits]).T
    centre = inputs.mean(axis=0, dtype=np.float64).astype(np.float32)
    inputs -= centre
    whiten = _whitening(inputs)
    inputs = inputs @ whiten
    hidden, bias, output, direct, offsets = zip(
        *(_train(inputs, examples, ceiling, rng) for _ in range(NETWORKS)), strict=True
    )
    # Side by side the networks are one wider network, whose first layer absorbs the whitening.
    first, linear = whiten @ np.hstack(hidden), whiten @ np.mean(direct, axis=0)
    return Network(
        knees=knees.tolist(),
        hidden=first.T.tolist(),
        hidden_bias=(np.concatenate(bias) - centre @ first).tolist(),
        output=(np.concatenate(output) / NETWORKS).tolist(),
        direct=linear.tolist(),
        bias=float(np.mean(offsets) - centre @ linear),
    )


def _whitening(centred: Floats) -> Floats:
    """The features are near copies of one another, and much of the signal is in how they differ."""
    covariance = (centred.T @ centred).astype(np.float64) / len(centred)
    spread = np.sqrt(covariance.diagonal())
    scale = 1 / np.where(spread > 1e-4, spread, np.inf)
    variances, axes = np.linalg.eigh(covariance * np.outer(scale, scale))
    whiten: Floats = (scale[:, None] * (axes / np.sqrt(variances + WHITENING_FLOOR)) @ axes.T).astype(
        np.float32
    )
    return whiten


def _train(inputs: Floats, examples: Examples, ceiling: float, rng: np.random.Generator) -> list[Floats]:
    """Adam on the weighted log loss of `ceiling` x the logistic function."""
    count, width = inputs.shape
    n_edges = float(examples.weight @ examples.is_edge)
    weight = examples.weight * np.float32(count / n_edges / BATCH)
    parameters = [
        values.astype(np.float32)
        for values in (
            rng.normal(0, 0.5 / width**0.5, (width, UNITS)),
            np.zeros(UNITS),
            rng.normal(0, 0.1, UNITS),
            np.zeros(width),
            np.log([n_edges / examples.weight.sum()]),
        )
    ]
    hidden, bias, output, direct, offset = parameters
    means, squares = [np.zeros_like(p) for p in parameters], [np.zeros_like(p) for p in parameters]
    decay = PENALTY / n_edges
    for step in range(1, STEPS + 1):
        batch = rng.integers(count, size=BATCH)
        x = inputs.take(batch, axis=0)
        units = np.maximum(x @ hidden + bias, 0)
        level = expit(units @ output + x @ direct + offset)
        chance = ceiling * level
        error = (chance - examples.is_edge[batch]) * (1 - level) / (1 - chance) * weight[batch]
        unit_error = (units > 0) * error[:, None]
        gradients = [
            x.T @ unit_error * output + decay * hidden,
            error @ (units > 0) * output,
            error @ units + decay * output,
            error @ x + decay * direct,
            error.sum(keepdims=True),
        ]
        rate = LEARNING_RATE * (1.01 - step / STEPS) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for parameter, mean, square, gradient in zip(parameters, means, squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= rate * mean / (np.sqrt(square) + 1e-8)
    return parameters
