"""The models, trained on every relation."""
