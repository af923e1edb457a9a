"""The parts of `Screener`: a list made ready to search, and keeping it current."""

from .prepared import precompute as precompute
