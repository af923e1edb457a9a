"""The store under the watchlist, the senses and the review records."""

from .base import Changes, Slot, Store
from .opening import open_store

__all__ = ["Changes", "Slot", "Store", "open_store"]
