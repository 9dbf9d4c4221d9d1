"""How good a ranking is: candidates, metrics, intervals and agreement."""
