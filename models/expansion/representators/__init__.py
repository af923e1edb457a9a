"""Techniques that turn a text into a vector."""
