"""Join tagged short forms to tagged long forms, by their letters and their distance."""

from bisect import bisect_left
from collections.abc import Sequence
from statistics import fmean

from rapidfuzz.distance import LCSseq

from .....schemas import limits
from ....text.folding import fold
from ...short_forms import singular
from ..base import Definition
from .tags import LONG, SHORT, Words, runs

_NEIGHBOURS = 4
"""A long form considers this many short forms on each side."""
_BESIDE = 3
"""Forms with at most this many words between them are a pair whatever their letters."""
_LEAST_LETTERS = 0.6
_COST_OF_A_WORD = 0.05
_PARTNERS = {"(": ")", ")": "(", "[": "]", "]": "["}
_ENDINGS = ".+#*%"


def paired(words: Words, tags: Sequence[int], chances: Sequence[float]) -> list[Definition]:
    """Use each form once, best fit first. `chances` says how sure each word's tag is."""
    shorts = _usable(words, runs(tags, SHORT), limits.MAX_SHORT_FORM_CHARS)
    longs = _usable(words, runs(tags, LONG), limits.MAX_NAME_CHARS)
    offers: list[tuple[float, range, range]] = []
    for long in longs:
        at = bisect_left(shorts, long.start, key=lambda short: short.start)
        for short in shorts[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]:
            gap = max(short.start - long.stop, long.start - short.stop)
            anywhere, initials = _letters_found(words, short, long)
            if _size(words, long) > _size(words, short) and (
                gap <= _BESIDE or anywhere >= _LEAST_LETTERS
            ):
                offers.append((anywhere + initials - _COST_OF_A_WORD * gap, short, long))
    definitions, used = list[Definition](), set[range]()
    for _, short, long in sorted(offers, key=lambda offer: -offer[0]):
        if used.isdisjoint((short, long)):
            used.update((short, long))
            confidence = min(fmean(chances[form.start : form.stop]) for form in (short, long))
            definitions.append(Definition(words.span(short), words.span(long), confidence))
    return sorted(definitions)


def _size(words: Words, form: range) -> int:
    start, end = words.span(form)
    return end - start


def _usable(words: Words, forms: list[range], most_chars: int) -> list[range]:
    """Drop the stray marks at each end, and the forms that are empty or too long."""
    kept: list[range] = []
    for form in forms:
        written = words.written[form.start : form.stop]
        solid = [at for at, word in enumerate(written) if word.isalnum()]
        if not solid or _size(words, form) > most_chars:
            continue
        start, stop = solid[0], solid[-1] + 1
        # Brackets that pair with one inside stay, as in `[Ca2+]i`, and so do endings as in `C++`.
        if start and _PARTNERS.get(written[start - 1]) in written[start:stop]:
            start -= 1
        while stop < len(written) and (
            written[stop] in _ENDINGS or _PARTNERS.get(written[stop]) in written[start:stop]
        ):
            stop += 1
        kept.append(form[start:stop])
    return kept


def _letters_found(words: Words, short: range, long: range) -> tuple[float, float]:
    """Return the share of the letters that the long form has in order, and that its initials do."""
    letters = fold(singular(words.text[slice(*words.span(short))])).text
    letters = "".join(filter(str.isalnum, letters))
    parts = fold(" ".join(words.written[long.start : long.stop])).text.split()
    anywhere = LCSseq.similarity(letters, "".join(parts))
    initials = LCSseq.similarity(letters, "".join(part[0] for part in parts))
    return anywhere / max(1, len(letters)), initials / max(1, len(letters))
