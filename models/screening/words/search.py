"""Compare each query with the listed names picked for it."""

from typing import Any

import numpy as np

from ...jit.compiling import entry, inner
from ...jit.instructions import prefetch
from ..parsing.layout import Ints, ListedTable, Records, Workspace
from .candidates import Marks, pick_names
from .index import WordIndex
from .measures import AGREED, WEIGHT_LEFT, measure
from .pruning import Queries, least_for
from .score import word_score

RESULT = np.dtype([("query", "<i4"), ("listed", "<i4"), ("score", "<f4")])


@inner
def _prefetch_names(table: ListedTable, names: Ints) -> None:
    for name in names:
        prefetch(table.names, name)
    for name in names:
        prefetch(table.words, table.names[name]["start"])
    for name in names:
        for at in range(table.names[name]["size"]):
            prefetch(table.vocabulary, table.words[table.names[name]["start"] + at])


@inner
def _candidates(
    index: WordIndex, queries: Queries, query: int, work: Workspace, marks: Marks, reach: float
) -> int:
    """Put the names to compare in `marks.picked`, and count them."""
    if reach == np.inf:
        for name in range(len(marks.picked)):
            marks.picked[name] = name
        return len(marks.picked)
    asked, count = queries.table.names[query], 0
    marks.clock[0] += 1
    for row in range(asked["rows"]):
        start = asked["start"] + row * asked["size"]
        words = queries.table.words[start : start + asked["size"]]
        count = pick_names(index, words, work, marks, reach, count)
    _prefetch_names(index.table, marks.picked[:count])
    return count


@entry
def search_words(
    index: WordIndex,
    queries: Queries,
    work: Workspace,
    marks: Marks,
    reach: float,
    first: int,
    results: Records,
) -> tuple[int, int]:
    """Write the pairs that could be matches, from query `first`. Infinite `reach` tries all names.

    Returns their number, and the query that there was no room for, or else the number of queries.
    """
    found, measures = 0, work.measures
    for query in range(first, len(queries.parties)):
        before = found
        for name in marks.picked[: _candidates(index, queries, query, work, marks, reach)]:
            measure(queries.table, query, index, name, work)
            if measures[AGREED] <= min(measures[WEIGHT_LEFT], measures[WEIGHT_LEFT + 1]):
                continue
            listed: Any = index.table.names[name]
            score = np.float32(word_score(measures, listed["is_person"]))
            if score >= least_for(
                queries.least, queries.parties[query], index.parties[listed["entry"]]
            ):
                if found == len(results):
                    return before, query
                results[found]["query"], results[found]["listed"] = query, name
                results[found]["score"], found = score, found + 1
    return found, len(queries.parties)
