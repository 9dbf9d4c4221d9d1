"""Choose the recipe of `ensemble-auto` from the training graph and the validation pairs."""

from collections.abc import Mapping

import numpy as np

from kg_assets.evaluation.candidates import Candidates, paper_candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.auto.blend import Treated
from kg_assets.ranking.auto.recipe import STACK, AutoRecipe, Member
from kg_assets.ranking.auto.stack import fit_stack, stack_block
from kg_assets.scores import Matrices, Matrix, Pairs

USUAL_WEIGHT = 0.2
"""Of all the models together, unless validation clearly prefers one of `OTHER_WEIGHTS`."""
OTHER_WEIGHTS = (0.35, 0.5, 0.65, 0.8)
"""None is lower, because validation flatters the stack: its negatives leave the validation pairs out."""
CLEAR_GAIN = 0.02
"""As a share of the average precision, after taking off two standard errors."""
LEAST_MERIT = 0.5
"""A model needs this share of the best member's average precision."""
MIN_VALID = 5
MAX_SIDE = 3000
"""Validation looks at no more than this many drugs, and as many diseases."""


def fit_auto(graph: KnownGraph, valid: Pairs, models: Matrices, *, seed: int) -> AutoRecipe:
    stack = fit_stack(graph, valid, seed=seed)
    among = _validation_candidates(graph, valid, seed)
    treated = Treated.of(graph, drugs=among.drugs, diseases=among.diseases)
    stack_scores = stack_block(stack, graph, drugs=among.drugs, diseases=among.diseases)
    blocks = {name: models[name][np.ix_(among.drugs, among.diseases)] for name in sorted(models)}
    merit = {name: _ranks(block, among).average_precision() for name, block in blocks.items()}
    stack_merit = _ranks(stack_scores, among).average_precision()
    left_out = _left_out(
        blocks, merit, best=max([stack_merit, *merit.values()]), treated=treated, among=among
    )

    squares = {name: merit[name] ** 2 for name in blocks if name not in left_out}
    parts = {name: square / sum(squares.values()) for name, square in squares.items()}
    together = np.zeros_like(stack_scores)
    for name, part in parts.items():
        together += treated.model_share(blocks[name], weight=part)
    weight, why = (
        _models_weight(stack_scores, together, treated, among) if parts else (0, "No model is used.")
    )

    role = "Reads similar drugs, similar diseases and paths, and alone ranks untreated drugs and diseases."
    used = "Shares the models' weight by the square of its validation average precision."
    members = [
        Member(STACK, 1.0 - weight, stack_merit, f"{role} {why}"),
        *(
            Member(name, weight * parts.get(name, 0.0), merit[name], left_out.get(name, used))
            for name in blocks
        ),
    ]
    return AutoRecipe(tuple(sorted(members, key=lambda member: -member.weight)), stack)


def _validation_candidates(graph: KnownGraph, valid: Pairs, seed: int) -> Candidates:
    rng = np.random.default_rng(seed)
    for end in (0, 1):
        valid = valid[np.isin(valid[:, end], rng.permutation(np.unique(valid[:, end]))[:MAX_SIDE])]
    return paper_candidates(graph, valid)


def _ranks(block: Matrix, among: Candidates) -> HitRanks:
    return HitRanks.of(among.take(block), among)


def _left_out(
    blocks: Matrices, merit: Mapping[str, float], *, best: float, treated: Treated, among: Candidates
) -> dict[str, str]:
    """The models that get no weight, each with the reason."""
    rows, columns = np.divmod(among.hits, len(among.diseases))
    can_judge = np.count_nonzero(treated.rows[rows] & treated.columns[columns]) >= MIN_VALID
    reasons = {}
    for name, block in blocks.items():
        if not np.ptp(block) > 0:
            reasons[name] = "Left out: its scores do not tell pairs apart."
        elif not can_judge:
            reasons[name] = (
                "Left out: too few validation pairs join a treated drug and disease to judge it by."
            )
        elif merit[name] < LEAST_MERIT * best:
            reasons[name] = (
                f"Left out: its validation average precision is {merit[name] / best:.0%} of the best."
            )
    return reasons


def _models_weight(stack: Matrix, models: Matrix, treated: Treated, among: Candidates) -> tuple[float, str]:
    """The weight of the models together, and the reason for it."""
    precisions = {
        weight: _ranks(
            treated.stack_share(stack, weight=1 - weight) + weight * models, among
        ).precision_at_hits()
        for weight in (USUAL_WEIGHT, *OTHER_WEIGHTS)
    }
    usual = precisions[USUAL_WEIGHT]

    def sure_gain(weight: float) -> float:
        gains = precisions[weight] - usual
        return float(gains.mean() - 2 * gains.std(ddof=1) / np.sqrt(len(gains)))

    best = max(OTHER_WEIGHTS, key=sure_gain)
    if sure_gain(best) < CLEAR_GAIN * usual.mean():
        return (
            USUAL_WEIGHT,
            f"The models keep their usual {USUAL_WEIGHT:.0%}: more was not clearly better.",
        )
    return best, (
        f"The models get {best:.0%}, not the usual {USUAL_WEIGHT:.0%}, which raised validation average "
        f"precision from {usual.mean():.3f} to {precisions[best].mean():.3f}."
    )
