"""Match names by their words."""

from collections.abc import Generator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
from msgspec import Struct

from ..parsing.keys import KeyTable
from ..parsing.layout import (
    LINK,
    Arrays,
    Ints,
    ListedTable,
    Records,
    Workspace,
    new_workspace,
    unpack_links,
)
from ..parsing.names import Name
from ..parsing.sounds import cost_table
from .candidates import Marks, new_marks
from .index import weigh_index
from .measures import link_pairs
from .pairing import LINK_KINDS
from .pruning import Queries
from .rarity import Rarity, lay_out
from .runs import RUN, find_runs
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

    def __init__(self, table: ListedTable, arrays: Arrays, rarity: Rarity) -> None:
        self._index = weigh_index(table, arrays, rarity.weights(table.vocabulary), workspace())
        self._spare: list[tuple[Workspace, Marks]] = []

    @contextmanager
    def _scratch(self) -> Generator[tuple[Workspace, Marks]]:
        """Marks grow with the list, so threads hand them on."""
        try:
            scratch = self._spare.pop()
        except IndexError:
            scratch = workspace(), new_marks(self._index)
        yield scratch
        self._spare.append(scratch)

    def weights(self, listed: int) -> list[float]:
        """Return the weights of a listed name's words."""
        names, words, _ = self._index.table
        return self._index.weights[
            words[names[listed]["start"] :][: names[listed]["size"]]
        ].tolist()

    def similar(self, queries: Queries, sure: Ints, reach: float) -> list[tuple[int, int, float]]:
        """Return query, listed name and score, where other fields could make that enough.

        The `sure` pairs of query and listed name are never pruned.
        """
        pairs: list[tuple[int, int, float]] = []
        room, query = 256 + _ROOM_PER_QUERY * len(queries.parties), 0
        with self._scratch() as scratch:
            while query < len(queries.parties):
                results, room = np.empty(room, RESULT), 4 * room
                found, query = search_words(
                    self._index, queries, sure, *scratch, reach, query, results
                )
                pairs += results[:found].tolist()
        return pairs

    def runs(self, keys: KeyTable, queries: Queries, asked: Ints) -> Records:
        """Return the runs of some queries' words that may be a listed name."""
        runs, count = np.empty(0, RUN), 256
        with self._scratch() as (work, _):
            while count >= len(runs):
                runs = np.empty(count + 1, RUN)
                count = find_runs(self._index, keys, queries, asked, work, runs)
        return runs[:count]

    def links(self, queries: Sequence[Name], listed: Sequence[int]) -> list[list[Link]]:
        """Say how the words of each query pair up with those of its listed name."""
        table = lay_out(queries)
        links, ends = np.zeros(len(table.words), LINK), np.empty(len(listed), np.int64)
        with self._scratch() as (work, _):
            link_pairs(table, self._index, np.array(listed, np.int64), work, links, ends)
        bounds: list[int] = [0, *ends.tolist()]
        rows: list[_LinkRow] = list(unpack_links(links[: bounds[-1]].tobytes()))
        return [
            [
                Link(range(ours, ours + size), range(theirs, theirs + own), LINK_KINDS[kind], alike)
                for ours, theirs, size, own, kind, alike, _ in sorted(rows[first:stop])
            ]
            for first, stop in pairwise(bounds)
        ]
