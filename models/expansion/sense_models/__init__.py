"""Disambiguators that are trained once on a corpus, rather than fitted to the index."""
