"""Brackets that hold ordinary words beside a short form."""

import re

from ...languages import Language
from ...passage import Span
from .cues import QUOTES
from .proposals import REACH, Proposal
from .shapes import letter_count, shape_prior

CITED = re.compile(r"[,;]? ?(?:\(?(?:1[89]|20)\d\d[a-z]?(?![\w-])|n\.d\.|et al\b)")
"""What follows a cited author."""

_UNKNOWN_CUE = (-0.6, -1.5)  # A base, and a cost for each letter.
_QUOTED = 1.5
_MOST_CUE_WORDS = 7
_NOUN_LETTER = -0.5  # The noun's letters fit for nothing.
_CAPITALS = re.compile(r"[A-Z](?<![\w/-].)[a-z]{0,2}[A-Z][A-Za-z]{0,6}(?![\w/-])")


def among_words(text: str, language: Language, item: Span, anchor: int) -> list[Proposal]:
    """Cues are endless, as in `(we write NRB)`, so plain initials may stand in for a known one."""
    found = _CAPITALS.search(text, *item)
    if not found or text.count(" ", *item) > _MOST_CUE_WORDS:
        return []
    short, (start, end) = found.group(), found.span()
    if _CAPITALS.search(text, end, item[1]):
        return []
    if short.lower() in language.places or CITED.match(text, end):
        return []
    prior = _UNKNOWN_CUE[0] + _UNKNOWN_CUE[1] * letter_count(short)
    prior += _QUOTED * (text[start - 1] in QUOTES)
    return [Proposal(start, end, anchor, max(0, anchor - REACH), 0, prior)]


def with_shared_noun(text: str, language: Language, short: str, anchor: int) -> float | None:
    """Return the prior of `exit site (E site)`, whose noun says nothing against a short form."""
    stem, space, noun = short.partition(" ")
    if stem.islower() or not noun.isalpha():
        return None
    if text[max(0, anchor - len(noun) - 1) : anchor].lower() != space + noun:
        return None
    prior = shape_prior(stem, language)
    return None if prior is None else prior + _NOUN_LETTER * len(noun)
