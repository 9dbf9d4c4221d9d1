"""New pairs, and the report on them."""
