"""Match names by their words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct

from ..parsing.layout import LINK, NameTable, Workspace, new_workspace, unpack_links
from ..parsing.names import Name
from ..parsing.sounds import cost_table
from .candidates import Marks, new_marks
from .index import WordIndex
from .measures import link_pairs
from .pairing import LINK_KINDS
from .rarity import lay_out
from .search import RESULT, search_words

_COSTS = cost_table()
_ROOM_PER_QUERY = 64
_LinkRow = tuple[int, int, int, int, int, float, float]


class Link(Struct, frozen=True, gc=False):
    """Which words of a query go with which of a listed name."""

    query: range
    listed: range
    kind: str
    alike: float

    @property
    def is_acronym(self) -> bool:
        """Whether one word is the initials of several."""
        return self.kind == "initials" and len(self.query) + len(self.listed) > 2


def workspace() -> Workspace:
    """Allocate scratch memory for comparing words."""
    return new_workspace(_COSTS)


class WordMatcher:
    """Searches an index of listed names. Threads may share it."""

    def __init__(self, index: WordIndex) -> None:
        self._index = index
        self._spare: list[tuple[Workspace, Marks]] = []

    def _scratch(self) -> tuple[Workspace, Marks]:
        """Marks grow with the list, so threads hand them on. Give them back to `_spare`."""
        try:
            return self._spare.pop()
        except IndexError:
            return workspace(), new_marks(self._index)

    def similar(
        self, queries: NameTable, least: float, reach: float
    ) -> list[tuple[int, int, float]]:
        """Return query, listed name and score, for scores from `least`."""
        results, found = np.empty(0, RESULT), 256 + _ROOM_PER_QUERY * len(queries.names)
        scratch = self._scratch()
        while found >= len(results):
            results = np.empty(found + 1, RESULT)
            found = search_words(self._index, queries, *scratch, reach, least, results)
        self._spare.append(scratch)
        return results[:found].tolist()

    def links(self, queries: Sequence[Name], listed: Sequence[int]) -> list[list[Link]]:
        """Say how the words of each query pair up with those of its listed name."""
        table, scratch = lay_out(queries), self._scratch()
        links, ends = np.zeros(len(table.words), LINK), np.empty(len(listed), np.int64)
        link_pairs(table, self._index, np.array(listed, np.int64), scratch[0], links, ends)
        self._spare.append(scratch)
        bounds: list[int] = [0, *ends.tolist()]
        rows: list[_LinkRow] = list(unpack_links(links[: bounds[-1]].tobytes()))
        return [
            [
                Link(range(ours, ours + size), range(theirs, theirs + own), LINK_KINDS[kind], alike)
                for ours, theirs, size, own, kind, alike, _ in sorted(rows[first:stop])
            ]
            for first, stop in pairwise(bounds)
        ]
