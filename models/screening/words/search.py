"""Compare each query with the listed names picked for it."""

from typing import Any

import numpy as np

from ...jit.compiling import entry, inlined, inner
from ...jit.instructions import prefetch
from ..parsing.layout import Ints, Records, Workspace
from ..parsing.weights import PRUNING
from .candidates import Marks, pick, pick_names
from .estimate import estimated_score
from .index import WordIndex
from .letter_bags import outline_word
from .measures import AGREED, WEIGHT_LEFT, measure
from .pruning import Queries, least_for
from .score import word_score

RESULT = np.dtype([("query", "<i4"), ("listed", "<i4"), ("score", "<f4")])
_UNDERESTIMATE = PRUNING.underestimate
_PREFETCHED = 128


@inner
def _prefetch_outlines(index: WordIndex, names: Ints, marks: Marks) -> None:
    table = index.table
    for name in names:
        prefetch(table.names, name)
    for name in names:
        prefetch(table.words, table.names[name]["start"])
        prefetch(index.parties, table.names[name]["entry"])
    for name in names:
        for word in table.words[table.names[name]["start"] :][: table.names[name]["size"]]:
            prefetch(index.outlines, word)
            prefetch(marks.outlines.nearness, word)


@inlined
def _least(index: WordIndex, queries: Queries, query: int, name: int) -> float:
    entry = index.table.names[name]["entry"]
    return least_for(queries.least, queries.parties[query], index.parties[entry])


@inner
def _candidates(
    index: WordIndex,
    queries: Queries,
    query: int,
    sure: Ints,
    work: Workspace,
    marks: Marks,
    reach: float,
) -> int:
    """Put the names to compare in `marks.picked`, and count them."""
    picked, table = marks.picked, index.table
    if reach == np.inf:
        for name in range(len(picked)):
            picked[name] = name
        return len(picked)
    asked, count = queries.table.names[query], 0
    words = queries.table.words[asked["start"] :][: asked["rows"] * asked["size"]]
    marks.clock[0] += 1
    for pair in range(len(sure)):
        count = pick(marks, sure[pair, 1], count) if sure[pair, 0] == query else count
    kept = first = count
    for at in range(len(words)):
        outline_word(words[at], words[at]["weight"], work.costs, marks.outlines.ours[at])
    for row in range(asked["rows"]):
        spelling = words[row * asked["size"] :][: asked["size"]]
        count = pick_names(index, spelling, work, marks, reach, count)
    for at in range(first, count):
        if (at - first) % _PREFETCHED == 0:
            _prefetch_outlines(index, picked[at : min(at + _PREFETCHED, count)], marks)
        name = picked[at]
        score = estimated_score(index, asked, name, marks.outlines, marks.clock[0], work)
        if score + _UNDERESTIMATE * reach >= _least(index, queries, query, name):
            picked[kept], kept = name, kept + 1
            for word in table.words[table.names[name]["start"] :][: table.names[name]["size"]]:
                prefetch(table.vocabulary, word)
    return kept


@entry
def search_words(
    index: WordIndex,
    queries: Queries,
    sure: Ints,
    work: Workspace,
    marks: Marks,
    reach: float,
    first: int,
    results: Records,
) -> tuple[int, int]:
    """Write the pairs that could be matches, from query `first`. Infinite `reach` tries all names.

    The `sure` pairs of query and listed name are compared in any case.
    Returns their number, and the query that there was no room for, or else the number of queries.
    """
    found, measures = 0, work.measures
    for query in range(first, len(queries.parties)):
        before = found
        for name in marks.picked[: _candidates(index, queries, query, sure, work, marks, reach)]:
            measure(queries.table, query, index, name, work)
            if measures[AGREED] <= min(measures[WEIGHT_LEFT], measures[WEIGHT_LEFT + 1]):
                continue
            listed: Any = index.table.names[name]
            score = np.float32(word_score(measures, listed["is_person"]))
            if score >= _least(index, queries, query, name):
                if found == len(results):
                    return before, query
                results[found]["query"], results[found]["listed"] = query, name
                results[found]["score"], found = score, found + 1
    return found, len(queries.parties)
