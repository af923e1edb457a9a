"""Train a CLSL model from pairs of short and long forms."""
