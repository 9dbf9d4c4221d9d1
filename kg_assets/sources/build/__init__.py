"""Build the OpenBioLink graph from its source databases."""
