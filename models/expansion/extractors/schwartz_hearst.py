"""Schwartz and Hearst's algorithm (2003), written from its description."""

import re
from collections.abc import Iterator

from ..languages import Language
from ..passage import Span
from .base import Definition, Extractor

_BRACKETS = re.compile(r"(?<=\s)\(\s?([^()]{1,200}+)\)")
_CLAUSE_END = re.compile(r".*(?:[.!?;] |\n\n)", re.DOTALL)
_WORD = re.compile(r"\S+")
_WINDOW_CHARS = 300


class SchwartzHearst(Extractor):
    """`long form (SHORT)` and `SHORT (long form)`, matched letter by letter from the right."""

    def extract(self, text: str, language: Language) -> list[Definition]:
        return [
            Definition(short, long, 0.93)
            for short, window in bracket_candidates(text)
            if _is_short_form(text[slice(*short)])
            and (long := match_backwards(text, short, window))
        ]


def bracket_candidates(text: str) -> Iterator[tuple[Span, Span]]:
    """Yield, for each bracket, a short form and the window in which its long form would end."""
    for bracket in _BRACKETS.finditer(text):
        inside = re.split("[,;] ", bracket[1], maxsplit=1)[0].rstrip()
        inner = (bracket.start(1), bracket.start(1) + len(inside))
        start = max(0, bracket.start() - _WINDOW_CHARS)
        clause = _CLAUSE_END.match(text, start, bracket.start())
        words = [
            w.span()
            for w in _WORD.finditer(text, clause.end() if clause else start, bracket.start())
        ]
        if not words or not inside:
            continue
        if len(inside.split()) > 2 or len(inside) > 10:
            yield words[-1], inner
        else:
            most = min(len(inside) + 5, 2 * len(inside))
            yield inner, (words[-most:][0][0], words[-1][1])


def _is_short_form(short: str) -> bool:
    return 2 <= len(short) <= 10 and short[0].isalnum() and any(map(str.isalpha, short))


def match_backwards(text: str, short: Span, window: Span) -> Span | None:
    """Return the shortest end of the window that holds the letters, the first as an initial."""
    letters = [character.lower() for character in text[slice(*short)] if character.isalnum()]
    at = window[1]
    for index in reversed(range(len(letters))):
        at -= 1
        while at >= window[0] and (
            text[at].lower() != letters[index]
            or (index == 0 and at > window[0] and text[at - 1].isalnum())
        ):
            at -= 1
        if at < window[0]:
            return None
    while at > window[0] and not text[at - 1].isspace():
        at -= 1
    long = text[at : window[1]]
    if len(long) <= short[1] - short[0] or text[slice(*short)] in long.split():
        return None
    return at, window[1]
