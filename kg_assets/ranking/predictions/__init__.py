"""The ranking of new pairs, from the models that were trained again on every known edge."""
