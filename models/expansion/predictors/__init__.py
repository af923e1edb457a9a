"""Techniques that choose a sense, given vectors of its examples."""
