"""Pick the pairs of short and long form that are worth CLSL's time."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import entry, inlined
from ...jit.instructions import LINE_LETTERS, count_bits, places_of, prefetch
from ..parsing.layout import (
    CORE,
    LINE,
    LISTED,
    LONG,
    Doubles,
    Floats,
    Ints,
    ListedTable,
    NameTable,
    Records,
)
from ..parsing.weights import PRUNING
from .styles import style_likelihood

SYMBOLS = 36
Rows = NDArray[np.uint32]
"""Unsigned, which spares each look-up the test for counting from the end."""

RESULT = np.dtype(
    [("short", "<i4"), ("long", "<i4"), ("likelihood", "<f4"), ("odds", "<f4"), ("spare", "<f4")]
)

_OTHER_COUNTRY, _SAME_COUNTRY = 1, 2
_LATE_START = PRUNING.late_start
_INNER_LETTER, _SKIPPED_WORD = PRUNING.inner_letter, PRUNING.skipped_word


class Forms(NamedTuple):
    """The short and long forms among some names."""

    shorts: Records
    longs: Records
    lines: Records
    table: ListedTable


class Question(NamedTuple):
    """Queries of one kind, and the listed forms of the other, in groups by initial."""

    shorts: Records
    longs: Records
    lines: Records
    table: ListedTable
    """Both hold the names of the long forms."""
    starts: Ints
    """Where each initial's group begins."""
    query_is_short: bool
    needs: Floats
    """The log odds that a pair must reach: with an unknown country, another, or the same."""
    styles: Doubles
    prune: bool


class Scratch(NamedTuple):
    """Memory for one search, since the compiled loops allocate none."""

    paths: Doubles
    sifted: Rows
    words: Records


@inlined
def symbol(letter: int) -> int:
    """Number the ASCII digits and capitals from 0."""
    return int(letter) - 55 if letter >= 65 else int(letter) - 48


@entry
def _describe_longs(table: ListedTable, longs: Records, lines: Records) -> None:
    """Fill in the letters, initials and size of each long form, and its line."""
    for long in longs:
        name = table.names[long["name"]]
        line, written = lines[long["line"]]["text"], 0
        for number in table.words[name["start"] : name["start"] + name["size"]]:
            word = table.vocabulary[number]
            long["initials"] |= 1 << symbol(word["text"][0])
            if not long["core_initials"]:
                long["leading"] = long["initials"]
            if word["role"] == CORE and word["size"] > 1:
                long["core_initials"] |= 1 << symbol(word["text"][0])
            long["size"] += word["size"] + 1
            for at in range(word["size"]):
                long["letters"] |= 1 << symbol(word["text"][at])
                if written < LINE_LETTERS:
                    line[written], written = word["text"][at], written + 1


def forms_of(
    shorts: Records,
    countries: Sequence[int] | Ints,
    names: Sequence[int] | Ints,
    table: ListedTable | NameTable,
) -> Forms:
    """Describe some names of a table as long forms, beside short forms that are ready."""
    if isinstance(table, NameTable):
        rows = np.empty(len(table.names), LISTED)
        rows["start"], rows["size"] = table.names["start"], table.names["size"]
        table = ListedTable(rows, np.arange(len(table.words), dtype=np.int32), table.words)
    longs, lines = np.zeros(len(names), LONG), np.zeros(len(names), LINE)
    longs["countries"], longs["name"], longs["line"] = countries, names, np.arange(len(names))
    _describe_longs(table, longs, lines)
    return Forms(shorts, longs, lines, table)


@inlined
def _needed(short: Any, long: Any, needs: Floats) -> float:
    """Return the log likelihood that a pair needs."""
    known = (short["countries"] != 0) & (long["countries"] != 0)
    return needs[int(known) + (short["countries"] & long["countries"] != 0)] - short["odds"]


@inlined
def _most_inner(spare: float) -> int:
    """Return how many letters could be no word's initial, for so many nats; -1 for too few."""
    return int(min(max(spare / _INNER_LETTER - 1, 0) + 1e-6, SYMBOLS)) - (spare < 0)


@inlined
def _may_reach(short: Any, long: Any, need: float) -> bool:
    """Judge a pair by its masks alone."""
    within = count_bits(short["letters"] & ~long["initials"])
    skipped = count_bits(long["core_initials"] & ~short["letters"])
    cost = _INNER_LETTER * (within + min(within, 1)) + _SKIPPED_WORD * (skipped + min(skipped, 1))
    late = _LATE_START * (~long["leading"] >> symbol(short["text"][0]) & 1)
    return (2 * short["size"] <= long["size"]) & (-max(cost + late, 2 * late) >= need)


@inlined
def _is_in_order(short: Any, lines: Records, line: int) -> bool:
    """Say whether the letters come in order in a line. One that is full may go on with them."""
    later = places = -1
    for at in range(short["size"]):
        places = places_of(lines, line, short["text"][at]) & later
        first = places & -places
        later = -first ^ first
    return (places != 0) | (lines[line]["text"][LINE_LETTERS - 1] != 0)


@inlined
def _is_spelled_by(short: Any, words: Records) -> bool:
    """Say whether the letters come in order, from a word's initial, and are not just its start."""
    text, size, found = short["text"], short["size"], 0
    for word in words:
        for at in range(word["size"] if found or word["text"][0] == text[0] else 0):
            found += word["text"][at] == text[found]
            if found == size:
                begun = 0
                while begun <= at and word["text"][begun] == text[min(begun, size - 1)]:
                    begun += 1
                return begun < size
    return False


@inlined
def _weigh(question: Question, short: int, long: int, scratch: Scratch, result: Any) -> bool:
    """Fill in `result`, and say whether the pair has the likelihood that it needs."""
    ours, theirs = question.shorts[short], question.longs[long]
    name = question.table.names[theirs["name"]]
    words = scratch.words[: name["size"]]
    for at in range(len(words)):
        words[at] = question.table.vocabulary[question.table.words[name["start"] + at]]
    if not _is_spelled_by(ours, words):
        return False
    likelihood = 0.0
    for style in range(len(question.styles)):
        likelihood += style_likelihood(ours, words, question.styles[style], scratch.paths)
    spare = math.log(likelihood) - _needed(ours, theirs, question.needs)
    result["short"], result["long"], result["odds"] = short, theirs["name"], ours["odds"]
    result["likelihood"], result["spare"] = math.log(likelihood), spare
    return likelihood > 0 and spare >= 0


@inlined
def _pair(question: Question, query: int, listed: int) -> tuple[int, int]:
    """Return the rows of the short and the long form."""
    return (query, listed) if question.query_is_short else (listed, query)


@inlined
def _initials(question: Question, query: int) -> int:
    if question.query_is_short:
        return 1 << symbol(question.shorts[query]["text"][0])
    return question.longs[query]["initials"]


@inlined
def _sift(question: Question, query: int, first: int, stop: int, sifted: Rows) -> int:
    """List the listed forms from `first` up to `stop` that may go with a query, and count them.

    Each row is written, and kept by counting it, since a branch would be guessed wrong too often.
    """
    count = kept = 0
    slack = 0.0 if question.prune else np.inf
    if question.query_is_short:
        short, longs = question.shorts[query], question.longs[first:stop]
        letters, countries, odds = short["letters"], short["countries"], short["odds"] + slack
        if_same = _most_inner(odds - question.needs[_SAME_COUNTRY if countries else 0])
        if_other = _most_inner(odds - question.needs[_OTHER_COUNTRY if countries else 0])
        for at in range(len(longs)):
            long, sifted[count] = longs[at], first + at
            is_other = (long["countries"] != 0) & (long["countries"] & countries == 0)
            within = count_bits(letters & ~long["initials"]) + (if_same - if_other) * is_other
            count += (letters & ~long["letters"] == 0) & (within <= if_same)
    else:
        lacking, shorts = ~question.longs[query]["letters"], question.shorts[first:stop]
        for at in range(len(shorts)):
            sifted[count] = first + at
            count += shorts[at]["letters"] & lacking == 0
    for at in sifted[:count]:
        short, long = _pair(question, query, at)
        ours, theirs = question.shorts[short], question.longs[long]
        sifted[kept] = at
        kept += _may_reach(ours, theirs, _needed(ours, theirs, question.needs) - slack)
    for at in sifted[: kept if question.query_is_short else 0]:
        prefetch(question.lines, question.longs[at]["line"])
    count = 0
    for at in sifted[:kept]:
        short, long = _pair(question, query, at)
        sifted[count] = at
        count += _is_in_order(question.shorts[short], question.lines, question.longs[long]["line"])
    return count


@inlined
def _prefetch_words(question: Question, longs: Rows) -> None:
    names, words, vocabulary = question.table
    for long in longs:
        prefetch(names, question.longs[long]["name"])
    for long in longs:
        prefetch(words, names[question.longs[long]["name"]]["start"])
    for long in longs:
        name = names[question.longs[long]["name"]]
        for at in range(name["size"]):
            prefetch(vocabulary, words[name["start"] + at])


@entry
def search_acronyms(question: Question, scratch: Scratch, results: Records) -> int:
    """Write the pairs that may match, and return how many there are.

    Unless that is under the room for them, some were not written.
    """
    found, is_short, sifted = 0, question.query_is_short, scratch.sifted
    for initial in range(SYMBOLS):
        end = question.starts[initial + 1]
        # Each block of the list serves all queries while it is in the processor's cache.
        for first in range(question.starts[initial], end, len(sifted)):
            for query in range(len(question.shorts) if is_short else len(question.longs)):
                if not _initials(question, query) >> initial & 1:
                    continue
                count = _sift(question, query, first, min(first + len(sifted), end), sifted)
                _prefetch_words(question, sifted[: count if is_short else 0])
                for at in sifted[:count]:
                    short, long = _pair(question, query, at)
                    result = results[min(found, len(results) - 1)]
                    found += _weigh(question, short, long, scratch, result)
    return found
