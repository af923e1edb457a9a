"""Compare each query with the listed names picked for it."""

import numpy as np

from ...jit.compiling import entry, inner
from ...jit.instructions import prefetch
from ..parsing.layout import Ints, ListedTable, NameTable, Records, Workspace
from .candidates import Marks, pick_names
from .index import WordIndex
from .measures import AGREED, WEIGHT_LEFT, measure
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


@entry
def search_words(
    index: WordIndex,
    queries: NameTable,
    work: Workspace,
    marks: Marks,
    reach: float,
    least: float,
    results: Records,
) -> int:
    """Write the pairs that score `least`. Infinite `reach` compares every name.

    Returns the number of pairs. Unless that is under the room for them, some were not written.
    """
    found, every, measures = 0, reach == np.inf, work.measures
    for query in range(len(queries.names)):
        start, size = queries.names[query]["start"], queries.names[query]["size"]
        marks.clock[0] += 1
        now = marks.clock[0]
        for row in range(1 if every else queries.names[query]["rows"]):
            words = queries.words[start + row * size : start + (row + 1) * size]
            count = len(marks.names) if every else pick_names(index, words, work, marks, reach)
            _prefetch_names(index.table, marks.picked[: 0 if every else count])
            for at in range(count):
                name = at if every else marks.picked[at]
                if marks.compared[name] == now:
                    continue
                marks.compared[name] = now
                measure(queries, query, index, name, work)
                if measures[AGREED] > min(measures[WEIGHT_LEFT], measures[WEIGHT_LEFT + 1]):
                    result = results[min(found, len(results) - 1)]
                    result["query"], result["listed"] = query, name
                    result["score"] = word_score(measures, index.table.names[name]["is_person"])
                    found += result["score"] >= least
    return found
