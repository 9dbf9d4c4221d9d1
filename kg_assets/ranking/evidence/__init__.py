"""What the graph itself says for a pair. It supports a prediction, and is not the models' reasoning."""
