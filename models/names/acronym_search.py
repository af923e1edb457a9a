"""A cheap model of how acronyms are made, which picks the pairs that CLSL then weighs."""

import math
from typing import Any, NamedTuple

import numpy as np

from .compiling import entry, inner
from .layout import CORE, LEGAL, Floats, Ints, NameTable, Records
from .similarity import count_bits
from .weights import PRUNING

SYMBOLS = 36

RESULT = np.dtype(
    [("short", "<i4"), ("long", "<i4"), ("likelihood", "<f4"), ("odds", "<f4"), ("spare", "<f4")]
)

_INNER_LETTER, _SKIPPED_WORD = PRUNING.inner_letter, PRUNING.skipped_word


class Needs(NamedTuple):
    """The log odds that a pair must reach, by what is known of the countries."""

    same_country: float
    unknown_country: float
    other_country: float


@inner
def symbol(letter: int) -> int:
    """Number the ASCII capitals and digits from 0."""
    return int(letter) - 65 if letter >= 65 else int(letter) - 22


@entry
def describe_longs(table: NameTable, longs: Records) -> None:
    """Fill in the letters, initials and size of each long form."""
    for long in longs:
        name = table.names[long["name"]]
        for word in table.words[name["start"] : name["start"] + name["size"]]:
            long["initials"] |= 1 << symbol(word["text"][0])
            if word["role"] == CORE:
                long["core_initials"] |= 1 << symbol(word["text"][0])
            long["size"] += word["size"] + 1
            for at in range(word["size"]):
                long["letters"] |= 1 << symbol(word["text"][at])


@inner
def style_likelihood(short: Any, words: Records, style: Floats, paths: Floats) -> float:
    """Sum over the ways in which words, each skipped or begun at its initial, give `short`."""
    share, skip_first, skip, skip_tail = style[0], style[1], style[2], style[3]
    skip_again, use_linking, use_legal, use_company = style[4], style[5], style[6], style[7]
    second, further, jump = style[8], style[9], style[10]
    text, size = short["text"], int(short["size"])
    # By the number of letters given so far: after a word that was used, or skipped;
    # and within a word, just after a chosen letter, or anywhere after one.
    used, skipped, adjacent, begun = 0, 1, 2, 3
    for given in range(size + 1):
        paths[used, given] = paths[skipped, given] = 0
    paths[used, 0] = share
    for word in words:
        is_core = word["role"] == CORE
        is_company = word["role"] == LEGAL and word["text"][0] == 67 and word["text"][1] == 79
        use = use_company if is_company else use_legal if word["role"] == LEGAL else use_linking
        opens = False
        for given in range(size + 1):
            fresh, again = paths[used, given], paths[skipped, given]
            if is_core:
                leave = skip_first if given == 0 else skip_tail if given == size else skip
                entering = fresh * (1 - leave) + again * (1 - skip_again)
                paths[used, given], paths[skipped, given] = 0, fresh * leave + again * skip_again
            else:
                # A legal form that opens a name seldom enters its acronym.
                entering = (fresh + again) * (use if given else use * use)
                stay = 1 - use if given else 1.0
                paths[used, given], paths[skipped, given] = fresh * stay, again * stay
            if given < size:
                start = entering if text[given] == word["text"][0] else 0.0
                paths[adjacent, given + 1], paths[begun, given + 1] = start, 0
                opens = opens or start > 0
        if not opens:
            continue
        # "Company" gives CO as readily as C.
        onward = max(second, 0.35) if is_company or word["number"] else second
        for at in range(1, int(word["size"])):
            for given in range(size, 0, -1):
                here = paths[adjacent, given]
                if given < size:
                    fits = text[given] == word["text"][at]
                    paths[adjacent, given + 1] = (here * onward + paths[begun, given] * jump) * fits
                paths[begun, given] += here * (1 - onward)
            paths[adjacent, 1], onward = 0, further
        for given in range(1, size + 1):
            paths[used, given] += paths[adjacent, given] + paths[begun, given]
    return paths[used, size] + paths[skipped, size]


@inner
def _needed(short: Any, long: Any, needs: Needs, prune: bool) -> float:
    """Return the log likelihood that a pair needs, or infinity if it plainly cannot have it."""
    if short["letters"] & ~long["letters"] or 2 * short["size"] > long["size"]:
        return np.inf
    need = needs.unknown_country
    if short["countries"] and long["countries"]:
        need = needs.same_country if short["countries"] & long["countries"] else needs.other_country
    need -= short["odds"]
    within = count_bits(short["letters"] & ~long["initials"])
    skipped = count_bits(long["core_initials"] & ~short["letters"])
    bound = -_INNER_LETTER * (within + min(within, 1)) - _SKIPPED_WORD * (skipped + min(skipped, 1))
    return np.inf if prune and bound < need else need


@inner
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


@entry
def search_acronyms(
    shorts: Records,
    longs: Records,
    table: NameTable,
    by_initial: tuple[Ints, Ints],
    query_is_short: bool,
    needs: Needs,
    styles: Floats,
    prune: bool,
    paths: Floats,
    results: Records,
) -> int:
    """Write the pairs that may match, as many as fit, and return how many there are.

    `by_initial` has the starts and the rows of the listed side's forms for each initial.
    """
    starts, rows = by_initial
    found = 0
    for query in range(len(shorts) if query_is_short else len(longs)):
        initials = (
            1 << symbol(shorts[query]["text"][0]) if query_is_short else longs[query]["initials"]
        )
        for initial in range(SYMBOLS):
            for at in range(starts[initial], starts[initial + (initials >> initial & 1)]):
                short, long = (query, rows[at]) if query_is_short else (rows[at], query)
                need = _needed(shorts[short], longs[long], needs, prune)
                if need == np.inf:
                    continue
                name = table.names[longs[long]["name"]]
                words = table.words[name["start"] : name["start"] + name["size"]]
                if not _is_spelled_by(shorts[short], words):
                    continue
                likelihood = 0.0
                for style in range(len(styles)):
                    likelihood += style_likelihood(shorts[short], words, styles[style], paths)
                if likelihood and math.log(likelihood) >= need:
                    if found < len(results):
                        result = results[found]
                        result["short"], result["long"] = short, long
                        result["likelihood"], result["odds"] = (
                            math.log(likelihood),
                            shorts[short]["odds"],
                        )
                        result["spare"] = math.log(likelihood) - need
                    found += 1
    return found
