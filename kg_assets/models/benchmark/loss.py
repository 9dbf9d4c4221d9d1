"""The loss of a batch, with gradients that are written out: autograd would pass over the block more often."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import softplus

from kg_assets.models.benchmark.questions import RULED_OUT, Batch

# A softmax leaves each question's scores free to shift. This ties them to its number of answers, so that
# scores compare between questions, as ROC AUC needs.
CALIBRATION = 0.05
# Smaller terms of a softmax would make subnormal numbers, on which some processors crawl.
_LEAST_LOGIT = -40.0


@dataclass(frozen=True)
class Loss:
    mean: float
    """The cross-entropy of an answer."""
    by_pairs: Tensor
    by_block: Tensor
    """The gradients of the summed loss by the scores."""


def softmax_loss(batch: Batch, *, pairs: Tensor, block: Tensor) -> Loss:
    """Each answer's cross-entropy against its question's negatives, weighted to stand for all nodes.

    `pairs` scores the answers and then the `own` anchors. `block` has shape: (questions, negatives).
    """
    askers, known, log_weights, totals = (
        torch.from_numpy(array).to(block.device)
        for array in (batch.askers, batch.known, batch.log_weights, batch.totals)
    )
    answers, own = pairs[: len(askers)], pairs[len(askers) :]
    logits = block + log_weights
    logits.view(-1).index_fill_(0, known, RULED_OUT)
    top = logits.amax(dim=1)
    terms = logits.sub_(top[:, None]).clamp_(min=_LEAST_LOGIT).exp_()
    rivals = terms.sum(dim=1).log() + top
    rivals[: len(own)] = torch.logaddexp(rivals[: len(own)], own)

    gaps = rivals[askers] - answers
    misses = gaps.sigmoid()
    shifts = (rivals - totals.log())[askers]
    by_rivals = torch.zeros_like(rivals).index_add_(
        0, askers, misses + CALIBRATION * (shifts - shifts.mean())
    )
    by_own = by_rivals[: len(own)] * (own - rivals[: len(own)]).exp()
    by_block = terms.mul_((by_rivals * (top - rivals).exp())[:, None])
    return Loss(softplus(gaps).mean().item(), torch.cat([-misses, by_own]), by_block)
