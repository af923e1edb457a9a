"""Parties' other fields as a few numbers, which rule most hits out before an entry is read."""

from collections.abc import Iterable, Sequence

import numpy as np

from ....schemas.entities import Entity
from ..acronyms.forms import HAS_ACRONYMS
from ..parsing.customers import Customer, country_bits
from ..parsing.layout import PARTY, Records

_YEAR = len("1970")


def _year_bits(dates: Iterable[str]) -> int:
    """Two sets of birth dates with no bit in common have no year in common."""
    bits = 0
    for date in dates:
        year = date[:_YEAR]
        bits |= 1 << int(year) % 63 if year.isdecimal() and "/" not in date else -1
    return bits


def summarise_entries(entities: Sequence[Entity]) -> Records:
    """Return a `PARTY` for each."""
    rows = [
        (
            country_bits(e.countries),
            _year_bits(e.birth_dates),
            e.type == "person",
            e.type in HAS_ACRONYMS,
        )
        for e in entities
    ]
    return np.array(rows, PARTY)


def summarise_customers(customers: Sequence[Customer]) -> Records:
    """Likewise. A customer's type rules nothing out."""
    rows = [
        (one.all_country_bits(), _year_bits(one.birth_dates), False, False) for one in customers
    ]
    return np.array(rows, PARTY)
