"""Immutable versions of the lists, and the pointer to the live one."""

from .pointer import ListInfo, Pointer, Release, UpdateFailures
from .snapshot import Snapshot
from .watchlist import Watchlist

__all__ = ["ListInfo", "Pointer", "Release", "Snapshot", "UpdateFailures", "Watchlist"]
