"""Readers for sanctions lists in their publishers' formats, and for users' own lists."""

from .reading import read_list, read_lists

__all__ = ["read_list", "read_lists"]
