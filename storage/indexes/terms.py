"""The terms that rows are found by, and a search as ranges of them. All are plain ASCII."""

import hashlib
import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from anyascii import anyascii

from .cards import RANK_CHARS, Card

Span = tuple[str, str]
"""From one text up to another."""

PROPOSED = "s:proposed"
LATEST = 16**12 - 1
"""No time, in milliseconds, is later."""

_MOST_WORDS = 40
_MOST_TYPED = 10
_LONGEST_WORD = 20
_SHORTEST_PREFIX = 3
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_WORD = re.compile(f"([a-z0-9]{{1,{_LONGEST_WORD}}})[a-z0-9]*")


def milliseconds(moment: str) -> int:
    """Read a stored time."""
    return round(1000 * datetime.fromisoformat(moment).timestamp())


def newest_first(at: int) -> str:
    """Return the rank of a line in a log."""
    return f"{LATEST - at:0{RANK_CHARS}x}"


def digest(value: str) -> str:
    """Stand for a value."""
    return hashlib.sha256(value.encode(errors="replace")).hexdigest()[:12]


def hashed(kind: str, value: str) -> str:
    """Return the term for a value of any length and script, whatever its letter case."""
    return f"{kind}:{digest(value.casefold())}"


def id_term(customer_id: str) -> str:
    """Return the term for a customer's id."""
    return hashed("i", customer_id)


def _words(text: str) -> list[str]:
    plain = text if text.isascii() else anyascii(_IDEOGRAPH.sub(r" \g<0> ", text))
    return list(dict.fromkeys(_WORD.findall(plain.lower())))


def _may_go_on(word: str) -> bool:
    return len(word) >= _SHORTEST_PREFIX and not word.isdigit()


def word_terms(names: Iterable[str | None]) -> list[str]:
    """Return the terms for the first words of names, without case, accents or script.

    A word's start has a term too, since too many words may share it to walk them all.
    """
    words = _words(" ".join(dict.fromkeys(filter(None, names))))[:_MOST_WORDS]
    starts = ["p:" + word[:_SHORTEST_PREFIX] for word in filter(_may_go_on, words)]
    return [*["w:" + word for word in words], *dict.fromkeys(starts)]


def exactly(term: str) -> Span:
    """Select one term."""
    return term, f"{term}!"


def starting_with(term: str) -> Span:
    """Select the terms that start with this."""
    return term, f"{term}~"


def words_of(text: str) -> list[Span]:
    """Select for each typed word those that it starts. Numbers and short words must be whole."""
    spans: list[Span] = []
    for word in _words(text)[:_MOST_TYPED]:
        spans.append(exactly(f"p:{word[:_SHORTEST_PREFIX]}" if _may_go_on(word) else f"w:{word}"))
        if _may_go_on(word) and len(word) > _SHORTEST_PREFIX:
            spans.append(starting_with(f"w:{word}"))
    return spans


class Query(NamedTuple):
    """A row needs a term in each of `spans`, and either `id` or a term in each of `words`."""

    spans: Sequence[Span] = ()
    customer: str | None = None
    id: str | None = None
    words: Sequence[Span] = ()
    without: str | None = None
    """A term that it must not have."""
    places: Span = ("", "~")
    times: tuple[int, int] = (0, LATEST)
    scores: tuple[float, float] | None = None

    def selects(self, card: Card) -> bool:
        """Say whether a card's row is wanted. Both ends of `times` and `scores` count."""

        def has(span: Span) -> bool:
            return any(span[0] <= term < span[1] for term in card.terms)

        score = math.nan if card.score is None else card.score
        is_named = not self.id or self.id in card.terms
        return (
            self.times[0] <= card.at <= self.times[1]
            and (not self.scores or self.scores[0] <= score <= self.scores[1])
            and self.customer in (None, card.customer)
            and self.without not in card.terms
            and all(map(has, self.spans))
            and (is_named or (bool(self.words) and all(map(has, self.words))))
        )
