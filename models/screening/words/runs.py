"""Find the runs of a field's words that are all the words of a listed name, in any order.

A run's key is the sum of its words' hashes, so each costs one addition and one look-up. Keys are
only a guess, which `contained.py` checks. A name found in a list is found in any part of it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import entry, inlined, inner
from ...jit.instructions import count_bits
from ..parsing.keys import KEY_MASK, KeyTable, rows_with
from ..parsing.layout import CORE, LEGAL, Floats, Ints, ListedTable, NameTable, Records
from ..parsing.weights import CONTAINED

RUN = np.dtype(
    [
        ("query", "<i4"),
        ("first", "<i4"),  # this and `stop` count the query's words as they were written
        ("stop", "<i4"),
        ("cores", "<i4"),  # in the query
        ("name", "<i4"),
        ("words", "<i8"),  # mask of the listed name's core words that the run has
        ("weight", "<f4"),  # theirs
    ]
)
_ROW = np.dtype([("key", "<i4"), ("owner", "<i4"), ("words", "<i8")])
_LEAST_WEIGHT = CONTAINED.least_weight


class RunIndex(NamedTuple):
    """The keys of listed names, and by word of the vocabulary its weight if it is a core word."""

    keys: KeyTable
    table: ListedTable
    core_weights: Floats


@inlined
def _hash(stem: int) -> int:
    return (stem + 1) * 0x9E3779B1 >> 7 & KEY_MASK


def index_runs(table: NameTable, wanted: NDArray[np.bool_]) -> Records:
    """Key names by their core words, with their linking words, and without their middle names."""
    names, words = table
    owners = np.repeat(np.arange(len(names)), names["size"])
    places = np.arange(len(words)) - names["start"][owners]
    is_core = words["role"] == CORE
    cores_before = np.cumsum(is_core) - is_core
    is_first = is_core & (cores_before == cores_before[names["start"]][owners])
    is_family = names["family"][owners] >> places & 1 == 1
    short = is_core & (is_first | is_family) & (names["family"][owners] != 0)
    hashes = _hash(words["stem"].astype(np.int64))  # pyright: ignore[reportArgumentType]

    def rows_of(chosen: NDArray[np.bool_]) -> Records:
        rows, core = np.empty(len(names), _ROW), chosen & is_core
        rows["owner"] = np.arange(len(names))
        rows["key"] = np.add.reduceat(hashes * chosen, names["start"]) & KEY_MASK
        rows["words"] = np.add.reduceat(core.astype(np.int64) << places, names["start"])
        return rows

    cores = rows_of(is_core)
    others = [rows_of(chosen) for chosen in (words["role"] != LEGAL, short)]
    rows = np.concatenate([cores, *(rows[rows["key"] != cores["key"]] for rows in others)])
    return rows[wanted[rows["owner"]]]


@inner
def _note(
    index: RunIndex, key: int, place: tuple[int, int, int, int], runs: Records, count: int
) -> int:
    """A run that is all of both names is left to the search by words."""
    first, stop = rows_with(index.keys, key & KEY_MASK)
    for row in index.keys.entries[first:stop]:
        name = index.table.names[row["owner"]]
        weight, size, left_out = np.float32(0), count_bits(row["words"]), False
        for at in range(name["size"]):
            own = index.core_weights[index.table.words[name["start"] + at]]
            weight += own if row["words"] >> at & 1 else np.float32(0)
            left_out |= own > 0 and not row["words"] >> at & 1
        if weight >= _LEAST_WEIGHT and (left_out or size < place[3]):
            if count < len(runs):
                run = runs[count]
                run["query"], run["first"], run["stop"], run["cores"] = place
                run["name"], run["words"], run["weight"] = row["owner"], row["words"], weight
            count += 1
    return count


@entry
def _find_runs(index: RunIndex, queries: NameTable, asked: Ints, runs: Records) -> int:
    """Return how many runs there are, and write those that fit."""
    count = 0
    for query in asked:
        name = queries.names[query]
        words, size = queries.words[name["start"] :], int(name["size"])
        # A family name before a comma was moved to the end.
        turn = 0
        while name["family"] and turn < size and not name["family"] >> turn & 1:
            turn += 1
        every = 0
        for word in words[:size]:
            every += word["role"] == CORE
        for first in range(size):
            cores = linked = 0
            is_core = words[(first + turn) % size]["role"] == CORE
            for last in range(first, size):
                word = words[(last + turn) % size]
                if word["role"] == LEGAL:
                    continue
                linked += _hash(int(word["stem"]))
                if word["role"] == CORE:
                    cores += _hash(int(word["stem"]))
                    if is_core:
                        count = _note(index, cores, (query, first, last + 1, every), runs, count)
                if linked != cores:
                    count = _note(index, linked, (query, first, last + 1, every), runs, count)
    return count


def find_runs(index: RunIndex, queries: NameTable, asked: Ints) -> Records:
    """Return the runs in some of the queries."""
    runs, count = np.empty(0, RUN), 256
    while count > len(runs):
        runs = np.empty(count, RUN)
        count = _find_runs(index, queries, asked, runs)
    return runs[:count]
