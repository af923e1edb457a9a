"""Long forms that share words: `gross (GDP) and net domestic product (NDP)`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from string import ascii_uppercase

from ...languages import Language
from ...passage import Span
from ...short_forms import singular
from .letters import fit
from .proposals import Finding, Proposal

_WORD_START = re.compile(r"(?<![^\s/(-])[^\s/(-]")
_NEXT_WORD = re.compile(r"[\s-](\w+)")
_PLAIN_LETTERS = frozenset(ascii_uppercase) - {"X"}  # It stands for "cross" and "ex-" too.
_MOST_OWN_WORDS = 4
_MOST_CHARS = 120
_GAIN = 1.2
"""How much better the letters must fit with the shared words than without."""
_SCORE, _CONFIDENCE = 4.0, 0.85

_Reading = tuple[str, Span]


@lru_cache(maxsize=64)
def _joint(language: Language) -> re.Pattern[str]:
    """Match from the end of one member of a list, past its bracket, to the start of the next."""
    joins = "|".join(
        sorted(map(re.escape, {*language.conjunctions, "&", "and/or", "vs.", "versus"}))
    )
    articles = "|".join(sorted(map(re.escape, language.articles)))
    return re.compile(
        rf"\s*(?:[(\[][^()\[\]]{{1,40}}[)\]])?-?(?:,?\s+(?:{joins})\s+|,\s+|/)(?:(?:{articles})\s+)?"
    )


def with_shared_words(
    text: str, language: Language, proposals: Sequence[Proposal], findings: list[Finding]
) -> list[Finding]:
    """Complete each member of a list from its neighbour, where its letters call for that."""
    members = sorted({(p.anchor, p[:2]) for p in proposals if p.limit < p.anchor})
    neighbours = [
        (left, right, joined.end())
        for left, right in pairwise(members)
        if 0 < right[0] - left[0] < _MOST_CHARS
        and (joined := _joint(language).match(text, left[0], right[0]))
        and _share_a_letter(text[slice(*left[1])], text[slice(*right[1])])
    ]
    if not neighbours:
        return findings
    best = {found.short: found for found in sorted(findings)}
    changed: dict[Span, Finding] = {}

    def offer(short: Span, readings: Iterable[_Reading]) -> None:
        written = text[slice(*short)]
        if scored := [
            (fit(written, long, language)[0], long, span)
            for long, span in readings
            if _spells(written, long, language)
        ]:
            score, long, span = max(scored)
            own = best[short].long_form(text) if short in best else ""
            astray = not own or "(" in own or own.partition(" ")[0] in language.conjunctions
            if astray or score > fit(written, own, language)[0] + _GAIN:
                best[short] = changed[short] = Finding(
                    _SCORE, short, span, _CONFIDENCE, wording=long
                )

    for (anchor, short), (end, later), start in reversed(neighbours):
        offer(later, _with_following(text, (start, end), later[1], language))
        if later in best:
            offer(short, _with_tail(text, anchor, best[later], language))
    for (_, earlier), (anchor, short), start in neighbours:
        # "landlocked developing countries (LLDCs)" needs no "least" from its neighbour.
        whole = None not in fit(text[slice(*short)], text[start:anchor], language)[1]
        if earlier in best and not (whole and short in best and best[short].long[0] >= start):
            offer(short, _with_head(text, (start, anchor), best[earlier], language))
    # "Foreign direct (FDI) and portfolio investment (FPI)" shares both ways.
    for (anchor, short), (_, later), _ in neighbours:
        if later in changed:
            offer(short, _with_tail(text, anchor, best[later], language))
    return [*(found for found in findings if found.short not in changed), *changed.values()]


def _share_a_letter(first: str, second: str) -> bool:
    return first[0] == second[0] or singular(first)[-1] == singular(second)[-1]


def _spells(short: str, long: str, language: Language) -> bool:
    """Words put together are a guess, so they must give the letters as initials, or nearly."""
    words, openings = long.lower().split(), (short[0] + long[0]).upper()
    if _PLAIN_LETTERS.issuperset(openings) and openings[0] != openings[1]:
        return False
    if short.islower() or len(set(words)) < len(words):
        return False
    places = fit(singular(short), long, language)[1]
    if len(places) < 2 or places[0] != 0 or None in places:
        return False
    letters = zip(filter(str.isalnum, short), places, strict=False)
    inside = [x for x, place in letters if x.isupper() and not _WORD_START.match(long, place or 0)]
    return len(inside) <= (len(places) > 3)


def _cuts(text: str, found: Finding, language: Language) -> Iterator[tuple[str, str]]:
    """Part a long form before each word, other than the first, that gives an initial."""
    long = " ".join(found.long_form(text).split())
    for place in fit(text[slice(*found.short)], long, language)[1]:
        if place and _WORD_START.match(long, place):
            yield long[:place], long[place:]


def _with_tail(text: str, anchor: int, later: Finding, language: Language) -> Iterator[_Reading]:
    """Yield the last few words before an anchor, each with each ending of a later long form."""
    starts = [word.start() for word in _WORD_START.finditer(text, max(0, anchor - 80), anchor)]
    for head, tail in _cuts(text, later, language):
        for start in starts[-_MOST_OWN_WORDS:]:
            own = text[start:anchor].rstrip("-")
            if own.partition(" ")[0].lower() not in language.stop_words and set(own).isdisjoint(
                ",;()"
            ):
                yield own + head[-1] + tail, (start, later.long[1])


def _with_following(text: str, own: Span, short_end: int, language: Language) -> Iterator[_Reading]:
    """Yield the last member's words with those after its bracket: `net (NDP) domestic product`."""
    words, at = text[slice(*own)], short_end + 1
    for _ in range(_MOST_OWN_WORDS if words.count(" ") < _MOST_OWN_WORDS else 0):
        following = _NEXT_WORD.match(text, at)
        if not following or following[1] in language.stop_words:
            return
        words, at = words + following.group(), following.end()
        yield words, (own[0], at)


def _with_head(text: str, own: Span, earlier: Finding, language: Language) -> Iterator[_Reading]:
    """Yield each beginning of an earlier long form, with a later member's few words."""
    words = text[slice(*own)].lstrip("-")
    if words.count(" ") < _MOST_OWN_WORDS:
        for head, _ in _cuts(text, earlier, language):
            yield head + words, (earlier.long[0], own[1])
