"""The `[training]` table: which models to train, and how."""

from pydantic import NonNegativeInt

from kg_assets.settings.section import Section

PAPER_MODELS = (
    "rescal",
    "transe",
    "distmult",
    "ermlp",
    "transh",
    "complex",
    "hole",
    "conve",
    "rotate",
    "mure",
)


class TrainingSettings(Section):
    models: tuple[str, ...] = PAPER_MODELS
    trials: NonNegativeInt = 0
    seed: NonNegativeInt = 0
