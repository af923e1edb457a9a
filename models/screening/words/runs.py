"""Find the runs of a field's words that are all the words of a listed name, in any order.

A run's key is the sum of its words' hashes, so each costs one addition and one look-up. Keys are
only a guess, which `contained.py` checks. A name found in a list is found in any part of it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import entry, inlined, inner
from ...jit.instructions import count_bits
from ..parsing.keys import KEY_MASK, KeyTable, rows_with
from ..parsing.layout import CORE, LEGAL, Ints, NameTable, Records, Workspace
from ..parsing.weights import CONTAINED, PRUNING
from .index import WordIndex
from .pruning import Queries, least_for
from .similarity import similarity

RUN = np.dtype(
    [
        ("query", "<i4"),
        ("first", "<i4"),  # this and `stop` count the query's words as they were written
        ("stop", "<i4"),
        ("cores", "<i4"),  # in the query
        ("name", "<i4"),
        ("words", "<i8"),  # mask of the listed name's core words that the run has
        ("odds", "<f8"),  # their weight, less that which a name needs
        ("odds_with_form", "<f8"),  # likewise, if the two have the same legal form
        ("least", "<f8"),  # the least score worth finding
    ]
)
_ROW = np.dtype([("key", "<i4"), ("owner", "<i4"), ("words", "<i8")])
_LONG_WORD = 7
_SHORTENED = PRUNING.shortened_alike


@inlined
def run_score(odds: float) -> float:
    """Turn the log odds of a run into a score."""
    rise = odds * (CONTAINED.per_nat if odds > 0 else CONTAINED.per_nat_short)
    return max(0.0, min(CONTAINED.even_score + rise, CONTAINED.most_score))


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
def _weigh(index: WordIndex, asked: Records, run: Any) -> float:
    """Fill in a run's odds, and return the best that they could be."""
    name: Any = index.table.names[run["name"]]
    weight, size, cores, letters, has_form = np.float32(0), count_bits(run["words"]), 0, 0, False
    for at in range(name["size"]):
        number = index.table.words[name["start"] + at]
        word = index.table.vocabulary[number]
        weight += index.weights[number] if run["words"] >> at & 1 else np.float32(0)
        letters = letters if cores else word["size"]
        cores += word["role"] == CORE
        has_form |= word["role"] == LEGAL
    # A run that is all of both names is left to the search by words.
    if weight < CONTAINED.least_weight or size >= max(cores, run["cores"]):
        return -np.inf
    is_person = index.parties[name["entry"]]["is_person"]
    odds = weight - (CONTAINED.person if is_person else CONTAINED.other)
    odds -= CONTAINED.no_middle_name * (size < cores)
    lone = np.inf if is_person else CONTAINED.few_letters * max(0, _LONG_WORD - letters)
    run["odds"] = odds - lone if size == 1 else odds
    run["odds_with_form"] = odds + CONTAINED.same_legal_form
    for word in asked:
        if has_form and word["role"] == LEGAL:
            return run["odds_with_form"]
    return run["odds"]


@inner
def _misspelling(index: WordIndex, asked: Records, run: Any, work: Workspace) -> float:
    """Return the least that the spelling of a run's words will cost. A stem has many."""
    name, differing = index.table.names[run["name"]], 0.0
    for at in range(name["size"]):
        if run["words"] >> at & 1:
            theirs, best = index.table.vocabulary[index.table.words[name["start"] + at]], _SHORTENED
            for word in asked:
                best = max(best, similarity(word, theirs, _SHORTENED, work.costs, work.rows))
            differing += 1 - best
    return CONTAINED.misspelled * differing - 1e-3


@inner
def _note(
    index: WordIndex,
    keys: KeyTable,
    queries: Queries,
    key: int,
    place: tuple[int, int, int, int],
    work: Workspace,
    runs: Records,
    count: int,
) -> int:
    name, party = queries.table.names[place[0]], queries.parties[place[0]]
    asked = queries.table.words[name["start"] : name["start"] + name["size"] * name["rows"]]
    first, stop = rows_with(keys, key & KEY_MASK)
    for row in keys.entries[first:stop]:
        run = runs[min(count, len(runs) - 1)]
        run["query"], run["first"], run["stop"], run["cores"] = place
        run["name"], run["words"] = row["owner"], row["words"]
        odds = _weigh(index, asked, run)
        entry = index.table.names[row["owner"]]["entry"]
        run["least"] = least = least_for(queries.least, party, index.parties[entry])
        if odds > -np.inf and run_score(odds) >= least:
            count += run_score(odds - _misspelling(index, asked, run, work)) >= least
    return count


@entry
def find_runs(
    index: WordIndex, keys: KeyTable, queries: Queries, asked: Ints, work: Workspace, runs: Records
) -> int:
    """Return how many runs there are. Unless that is under the room for them, some are lost."""
    count = 0
    for query in asked:
        name = queries.table.names[query]
        words, size = queries.table.words[name["start"] :], int(name["size"])
        # A family name before a comma was moved to the end.
        turn = every = 0
        while name["family"] and turn < size and not name["family"] >> turn & 1:
            turn += 1
        for word in words[:size]:
            every += word["role"] == CORE
        for first in range(size):
            cores = linked = 0
            is_core = words[(first + turn) % size]["role"] == CORE
            for last in range(first, size):
                word, place = words[(last + turn) % size], (query, first, last + 1, every)
                if word["role"] == LEGAL:
                    continue
                linked += _hash(int(word["stem"]))
                if word["role"] == CORE:
                    cores += _hash(int(word["stem"]))
                    if is_core:
                        count = _note(index, keys, queries, cores, place, work, runs, count)
                if linked != cores:
                    count = _note(index, keys, queries, linked, place, work, runs, count)
    return count
