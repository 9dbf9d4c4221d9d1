"""Which model names can be trained."""

from collections.abc import Iterable

from kg_assets.errors import UserError
from kg_assets.settings.spelling import did_you_mean
from kg_assets.settings.training import PAPER_MODELS


def check_model_names(names: Iterable[str]) -> None:
    """Refuse a lower-case name that is not a model. The paper's ten pass without importing PyKEEN."""
    others = [name for name in names if name not in PAPER_MODELS]
    known = _pykeen_models() if others else []
    for name in others:
        if name not in known:
            remedy = did_you_mean(name, known, otherwise=f"The models are: {', '.join(known)}.")
            raise UserError(f"'{name}' is not a PyKEEN model that trains on triples alone. {remedy}")


def _pykeen_models() -> list[str]:
    from pykeen.models import model_resolver

    # These need literals, a second graph or other models, or have nothing to train.
    unusable = ("literal", "inductive", "filtered", "fixed")
    return sorted(name for name in model_resolver.lookup_dict if not any(word in name for word in unusable))
