"""Monitored customers, and which of them are due to be screened again."""

from .erasure import erase
from .kept import KeptCustomers, keep, mark_due, read_kept
from .summaries import Summary, entry_hash
from .target import Target

__all__ = [
    "KeptCustomers",
    "Summary",
    "Target",
    "entry_hash",
    "erase",
    "keep",
    "mark_due",
    "read_kept",
]
