"""A cheap model of how acronyms are made, which picks the pairs that CLSL then weighs."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..compiled import compiled
from .layout import CORE, LEGAL, Floats, Ints, NameTable, Records
from .similarity import count_bits
from .weights import ACRONYMS

MAX_SHORT_LETTERS = 12
SYMBOLS = 36

SHORT = np.dtype(
    [
        ("countries", "<i8"),  # hashed to bits
        ("letters", "<i8"),
        ("odds", "<f4"),  # the log odds of a match, less the log likelihood
        ("size", "<i4"),
        ("text", "i1", MAX_SHORT_LETTERS),
    ],
    align=True,
)
LONG = np.dtype(
    [
        ("countries", "<i8"),
        ("letters", "<i8"),
        ("initials", "<i8"),
        ("core_initials", "<i8"),
        ("name", "<i4"),
        ("size", "<i4"),
    ]
)

_INNER_LETTER, _SKIPPED_WORD = ACRONYMS.inner_letter_bound, ACRONYMS.skipped_word_bound


class Needs(NamedTuple):
    """The log odds that a pair must reach, by what is known of the countries."""

    same_country: float
    unknown_country: float
    other_country: float


@compiled
def symbol(letter: int) -> int:
    """Number the ASCII capitals and digits from 0."""
    return int(letter) - 65 if letter >= 65 else int(letter) - 22


@compiled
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


@compiled
def _style_likelihood(short: Any, words: Records, style: Floats, paths: Floats) -> float:
    """Sum over the ways in which words, each skipped or begun at its initial, give `short`."""
    share, skip_first, skip, skip_tail, skip_again = (
        style[0],
        style[1],
        style[2],
        style[3],
        style[4],
    )
    use_linking, use_legal, second, further, jump = style[5], style[6], style[7], style[8], style[9]
    text, size = short["text"], int(short["size"])
    # By the number of letters given so far: after a word that was used, or skipped;
    # and within a word, just after a chosen letter, or anywhere after one.
    used, skipped, adjacent, begun = 0, 1, 2, 3
    paths[:] = 0
    paths[used, 0] = share
    for word in words:
        is_core = word["role"] == CORE
        use = use_legal if word["role"] == LEGAL else use_linking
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
        onward = max(second, 0.4) if word["role"] == LEGAL or word["number"] else second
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


@compiled
def _needed(short: Any, long: Any, needs: Needs, prune: bool) -> float:
    """Return the log likelihood that a pair needs, or infinity if it plainly cannot have it."""
    if short["letters"] & ~long["letters"] or 2 * short["size"] > long["size"]:
        return np.inf
    need = needs.unknown_country
    if short["countries"] and long["countries"]:
        need = needs.same_country if short["countries"] & long["countries"] else needs.other_country
    need -= short["odds"]
    inner = count_bits(short["letters"] & ~long["initials"])
    skipped = count_bits(long["core_initials"] & ~short["letters"])
    bound = -_INNER_LETTER * (inner + min(inner, 1)) - _SKIPPED_WORD * (skipped + min(skipped, 1))
    return np.inf if prune and bound < need else need


@compiled
def search_acronyms(
    shorts: Records,
    longs: Records,
    table: NameTable,
    by_initial: tuple[Ints, Ints],
    query_is_short: bool,
    needs: Needs,
    styles: Floats,
    prune: bool,
) -> tuple[Ints, Floats]:
    """Return rows of short and long form that may match, and their log likelihoods.

    `by_initial` has the starts and the rows of the listed side's forms for each initial.
    """
    starts, rows = by_initial
    pairs, likelihoods, found = np.empty((16, 2), np.int64), np.empty(16, np.float32), 0
    paths = np.empty((4, MAX_SHORT_LETTERS + 1), np.float32)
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
                likelihood = 0.0
                for style in styles:
                    likelihood += _style_likelihood(shorts[short], words, style, paths)
                    if not likelihood:
                        break
                if likelihood and math.log(likelihood) >= need:
                    if found == len(pairs):
                        pairs = np.vstack((pairs, pairs))
                        likelihoods = np.concatenate((likelihoods, likelihoods))
                    pairs[found, 0], pairs[found, 1] = short, long
                    likelihoods[found] = math.log(likelihood)
                    found += 1
    return pairs[:found], likelihoods[:found]
