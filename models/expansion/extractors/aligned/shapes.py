"""How much a string looks like a short form, before any letter is aligned."""

import re
from functools import lru_cache

from ...languages import Language
from ...short_forms import is_roman_numeral, looks_like_acronym, singular

_MAX_CHARS, _MAX_LETTERS = 24, 16
_PLACE = -3.0
_FURTHER_CHARACTER = -0.45  # Long strings gather score by chance.
_CAPITALS = re.compile(r"[A-Z][A-Z0-9-]{0,14}[A-Z0-9]")
_WITH_YEAR = re.compile(r"([A-Z]\S*[A-Z]) (?:1[89]|20)\d\d|(?:1[89]|20)\d\d ([A-Z]\S*[A-Z])")
_DOTTED = re.compile(r"(?:[a-z]\.){2,5}")
_WORDLIKE = re.compile(r"(?=.*[aeiou])[A-Za-z][a-z]{2,}|[a-z]+\.[a-z.]*")
_NOT_SHORT = re.compile(r"[=<>%:;*@!?{}\"\\.](?:(?<!\.)|(?<=\d.)\d)")
_FIGURE = re.compile(r"\d+ |\W*\d[\d\W]*[a-z]?\Z")


def shape_prior(short: str, language: Language) -> float | None:
    """Return log odds, 0 for a typical acronym; None for what cannot be one."""
    if short.isupper() and short.strip("IVX"):
        if 1 < len(short) < 5 and short.isalpha():
            return _PLACE if short.lower() in language.places else 0.0
        if _CAPITALS.fullmatch(short):
            return _FURTHER_CHARACTER * max(0, len(short) - 4)
    return _shape_prior(short, language) if len(short) <= _MAX_CHARS else None


@lru_cache(maxsize=32_768)
def _shape_prior(short: str, language: Language) -> float | None:
    if short.isalnum() and short[0].isalpha():
        return _word_prior(short, language)
    tokens = short.split()
    if len(tokens) == 2 and (dated := _WITH_YEAR.fullmatch(short)):
        return shape_prior(dated[1] or dated[2], language)
    if len(tokens) > 3 or _FIGURE.match(short) or _NOT_SHORT.search(short):
        return None
    if short.count("(") != short.count(")") or short.count("[") != short.count("]"):
        return None
    if len(tokens) < 2:
        return _word_prior(short, language)
    if not 0 < sum(map(str.isalpha, short)) <= _MAX_LETTERS:
        return None
    if not language.conjunctions.isdisjoint(tokens):
        return None
    plain = [len(token) > 3 for token in tokens if not looks_like_acronym(token)]
    return -0.3 * len(short) - 3.0 * sum(plain) - 2.5 * (len(plain) == len(tokens))


def _word_prior(short: str, language: Language) -> float | None:
    letters = len(short) if short.isalpha() else sum(map(str.isalpha, short))
    if not 0 < letters <= _MAX_LETTERS:
        return None
    if not short.upper().strip("IVX") and is_roman_numeral(short.upper()):
        return -2.8 if short.isupper() else -1.6 if len(short) > 1 else -5.0
    if short[-1] == "." and _DOTTED.fullmatch(short):
        return -4.0 if short in language.short_cues or short == "e.g." else -0.4
    if len(short) == 1:
        return -1.9 if short.isupper() else -3.0
    if looks_like_acronym(short):
        small = 0 if short.isupper() else sum(map(str.islower, short))
        return -0.35 * max(0, small - 2) + _FURTHER_CHARACTER * max(0, len(short) - 4)
    if short.lower() in language.stop_words:
        return -4.0
    word = -1.5 if letters > 5 and short.isalpha() and short.islower() else 0.0
    return word + (-1.6 if short.islower() else -1.0) - 0.8 * max(0, letters - 3)


def letter_count(short: str) -> int:
    """Count the characters that a long form must supply."""
    stem = singular(short)
    return len(stem) if stem.isalnum() else sum(map(str.isalnum, stem))


def is_wordlike(short: str) -> bool:
    """Say whether a short form could be an ordinary word, or is dotted like `p.a.`."""
    return not short.isupper() and bool(_WORDLIKE.fullmatch(short))
