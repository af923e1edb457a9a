"""Techniques that find the acronyms which a text defines."""
