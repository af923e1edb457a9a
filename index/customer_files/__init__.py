"""Customer records from CSV, TSV, Excel, JSON and JSON Lines files."""

from ..files import RefusedRow
from .reader import read_customers

__all__ = ["RefusedRow", "read_customers"]
