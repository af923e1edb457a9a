"""A segment's index in its parts: what was built whole, and what has changed since."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ....schemas.entities import Entity
from ..acronyms.priors import ListPrior
from ..parsing.keys import Keys, keyed, owners_of
from ..parsing.layout import Arrays, Ints, Records
from ..words.rarity import count_stems
from .building import listed_table

_NONE = np.empty(0, np.int64)


class Indexed(NamedTuple):
    """What `build_index` made of some entries, of which those in `gone` are no longer listed."""

    arrays: Arrays
    entity: Callable[[int], Entity | None]
    gone: Ints = _NONE

    def size(self) -> int:
        """Count the entries that are still listed."""
        return len(self.arrays["entries"]) - len(self.gone)

    def stems(self) -> Records:
        """Return their `count_stems`."""
        if not len(self.gone):
            return self.arrays["stems"]
        table = listed_table(self.arrays)
        primary = np.flatnonzero(
            table.names["is_primary"] & np.isin(table.names["entry"], self.gone)
        )
        return np.concatenate((self.arrays["stems"], count_stems(table, primary) * (1, -1)))


def prior_of(parts: Sequence[Indexed]) -> ListPrior:
    """Count a segment's organisations."""
    marks = [(one.arrays["entries"]["has_acronyms"], one.gone) for one in parts]
    countries = [(keyed(one.arrays, "countries"), one.gone) for one in parts]

    def listed_in(country: str) -> int:
        keys = Keys.of([[country]])
        return sum(
            int(np.isin(owners_of(table, keys)[:, 1], gone, invert=True).sum())
            for table, gone in countries
        )

    return ListPrior(sum(int(own.sum() - own[gone].sum()) for own, gone in marks), listed_in)
