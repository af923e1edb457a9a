"""An entry's fields as a few numbers, which rule most hits out before the entry is read."""

from collections.abc import Sequence

import numpy as np

from ....schemas.entities import Entity
from ..acronyms.forms import HAS_ACRONYMS
from ..parsing.customers import country_bits
from ..parsing.layout import Records

SUMMARY = np.dtype([("countries", "<i8"), ("is_dated", "?"), ("has_acronyms", "?")])


def summarise(entities: Sequence[Entity]) -> Records:
    """Return a row for each entry."""
    rows = [
        (country_bits(one.countries), bool(one.birth_dates), one.type in HAS_ACRONYMS)
        for one in entities
    ]
    return np.array(rows, SUMMARY)
