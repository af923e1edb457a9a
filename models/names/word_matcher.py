"""Match names by their words."""

import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .layout import Floats, Ints, NameTable, Workspace, new_workspace
from .measures import MEASURES, compare
from .pairing import LINK_KINDS
from .parsing import Name
from .sounds import cost_table
from .word_index import build_word_index
from .word_score import word_scores
from .word_search import Marks, new_marks, search_words

_COSTS = cost_table()
_MOST_ROOM_PER_QUERY = 4096


class Link(NamedTuple):
    """Which words of a query go with which of a listed name."""

    query: range
    listed: range
    kind: str
    alike: float

    @property
    def is_acronym(self) -> bool:
        """Whether one word is the initials of several."""
        return self.kind == "initials" and len(self.query) + len(self.listed) > 2


class WordMatcher:
    """An index of listed names. Threads may share it."""

    def __init__(self, names: Sequence[Name], table: NameTable) -> None:
        numbers: dict[str, int] = {}
        spelled = [numbers.setdefault(w.text, len(numbers)) for name in names for w in name.words]
        self._index = build_word_index(table, np.array(spelled, np.int64), new_workspace(_COSTS))
        self._is_person = np.array([name.is_person for name in names], np.bool_)
        self._room_per_query = 32
        self._threads = threading.local()

    def _scratch(self) -> tuple[Workspace, Marks]:
        if not hasattr(self._threads, "scratch"):
            self._threads.scratch = new_workspace(_COSTS), new_marks(self._index)
        return self._threads.scratch

    def measure(self, queries: NameTable, reach: float) -> tuple[Ints, Floats]:
        """Return rows of query and listed name, and what their comparison measured."""
        room = 256 + self._room_per_query * len(queries.names)
        while True:
            pairs, measures = np.empty((room, 2), np.int64), np.empty((room, MEASURES), np.float32)
            found = search_words(self._index, queries, *self._scratch(), reach, pairs, measures)
            if found < room:
                return pairs[:found], measures[:found]
            room = found + 1
            self._room_per_query = min(2 * found // len(queries.names), _MOST_ROOM_PER_QUERY)

    def similar(
        self, queries: NameTable, least: float, reach: float
    ) -> Iterator[tuple[int, int, float]]:
        """Yield query, listed name and score, for scores from `least`."""
        pairs, measures = self.measure(queries, reach)
        scores = np.zeros(len(pairs), np.float32)
        persons = self._is_person[pairs[:, 1]]
        for rows, is_person in ((persons, True), (~persons, False)):
            if rows.any():
                scores[rows] = word_scores(measures[rows], is_person)
        kept = scores >= least
        return zip(*pairs[kept].T.tolist(), scores[kept].tolist(), strict=True)

    def links(self, queries: NameTable, query: int, name: int) -> list[Link]:
        """Say how the words of two names pair up."""
        work, _ = self._scratch()
        measures = np.empty(MEASURES, np.float32)
        found = work.links[: compare(queries, query, self._index.table, name, work, measures)]
        rows = zip(*(found[f].tolist() for f in ("first", "size", "kind", "alike")), strict=True)
        return [
            Link(range(ours, ours + size), range(theirs, theirs + other), LINK_KINDS[kind], alike)
            for (ours, theirs), (size, other), kind, alike in sorted(rows)
        ]
