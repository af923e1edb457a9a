"""The short and long forms of a segment's names, in groups by initial."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate

import numpy as np

from ...jit.pieces import pieces
from ..parsing.layout import Arrays, Ints, ListedTable, Records
from ..parsing.listed import ListedName
from ..parsing.names import Name
from .forms import LETTER_BITS, ShortForm, short_forms
from .search import Forms, forms_of

_REMEMBERED = 16_384


def index_forms(table: ListedTable, countries: Ints, shorts: Records) -> Arrays:
    """`countries` has each entry's bits, and `shorts` are in order of their first letters."""
    names = np.flatnonzero(table.names["is_long"])
    _, longs, lines, _ = forms_of(shorts, countries[table.names["entry"][names]], names, table)
    # A long form is repeated under each of its initials, so that a search reads straight on.
    rows = [np.flatnonzero(longs["initials"] & bit) for bit in LETTER_BITS.values()]
    firsts = [*map(ord, LETTER_BITS), 128]
    longs = longs.take(np.concatenate(rows))
    return {
        "longs": longs,
        "lines": lines,
        "long_starts": np.array([0, *accumulate(map(len, rows))], np.int64),
        "short_starts": shorts["text"][:, 0].astype(np.int64).searchsorted(firsts),
    }


class ListedForms:
    """The listed side of the search for acronyms. Threads may share it."""

    def __init__(
        self, table: ListedTable, arrays: Arrays, listed: Callable[[int], ListedName]
    ) -> None:
        shorts = arrays["shorts"]
        self.forms = Forms(shorts, arrays["longs"], arrays["lines"], table)
        self.short_starts, self.long_starts = arrays["short_starts"], arrays["long_starts"]
        self._listed, self._logits, self._bounds = listed, arrays["logits"], arrays["logits_bounds"]
        self._entries, self._is_long = table.names["entry"], table.names["is_long"]

        @lru_cache(_REMEMBERED)
        def short(row: int) -> tuple[int, ShortForm]:
            name, size = int(shorts["owner"][row]), int(shorts["size"][row])
            return name, next(f for f in short_forms(listed(name).name) if len(f.letters) == size)

        self.short = short

    def name(self, at: int) -> Name:
        """Return a listed name."""
        return self._listed(at).name

    def longs_beside(self, at: int) -> list[int]:
        """Return the long forms of the entry that has this name."""
        entry = self._entries[at]
        first, stop = bisect_left(self._entries, entry), bisect_right(self._entries, entry)
        return [name for name in range(first, stop) if self._is_long[name]]

    def logits(self, longs: list[int]) -> Records | None:
        """Return CLSL's scores of some long forms, if they were computed beforehand."""
        if not len(self._logits):
            return None
        rows = np.array(longs)
        return pieces(self._logits, self._bounds[rows], self._bounds[rows + 1])
