"""The expansion index: the senses of each short form, with example texts."""

from .entries import Lesson
from .memory import MemoryStore
from .sense_index import CacheStats, SenseIndex

__all__ = ["CacheStats", "Lesson", "MemoryStore", "SenseIndex"]
