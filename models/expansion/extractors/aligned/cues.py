"""A language's cue phrases as regular expressions."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ...languages import Language
from .words import PHRASE_CHARS

QUOTES = "\"'“”„«»‘<>"


class Cues(NamedTuple):
    """`following` and `preceding` capture a phrase as `cue` and strong punctuation as `mark`."""

    opening: re.Pattern[str]
    """What may open a bracket before the short form or the long form."""
    closing: re.Pattern[str]
    """Captures the short form of `NRB for short`."""
    joint: re.Pattern[str]
    """What parts the members of a list."""
    listed: re.Pattern[str]
    """Captures the short forms of `PL and CD, respectively`."""
    quoted_first: re.Pattern[str]
    """The first name of `("NRB" or the "Bank")`."""
    following: re.Pattern[str]
    """What follows a short form and leads to its long form."""
    preceding: re.Pattern[str]
    """What lies between a long form and its short form, written backwards."""


def _any_of(phrases: Iterable[str], step: int = 1) -> str:
    """Match any phrase, longest first. They branch by first letter, which is much quicker."""
    endings: dict[str, list[str]] = {}
    for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)):
        written = phrase[::step]
        endings.setdefault(written[0], []).append(re.escape(written[1:]).replace("\\ ", r"\s"))
    branches = (f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items())
    return f"(?:{'|'.join(branches) or '(?!)'})"


def _with_capitals(phrases: frozenset[str]) -> frozenset[str]:
    """Add "Hereinafter" and "im Folgenden". That is much quicker than ignoring case."""
    long = [phrase.partition(" ") for phrase in phrases if len(phrase) > PHRASE_CHARS]
    return phrases.union(
        *({first.title() + gap + rest, first + gap + rest.title()} for first, gap, rest in long)
    )


@lru_cache(maxsize=64)
def cues_of(language: Language) -> Cues:
    """Compile the patterns of a language."""
    quotes = f"[{QUOTES}]{{0,2}}"
    quote = f"(?:[{QUOTES}]{{1,2}} ?)?"
    lead_in = f"(?:{_any_of(language.articles)}(?:\\s|'))?{quote}"
    dash = r"\s?[–—]\s?|\s--?\s"
    short_cues = _with_capitals(language.short_cues)
    any_cue = _any_of(short_cues | language.long_cues | language.asides)
    following = (
        rf"(?:'s)?{quotes}(?:(?P<mark>:\s|{dash}|\t{{1,4}}|\]\s)"
        rf"|,?\s{quote}(?:{_any_of(language.asides)}\s){{0,2}}?"
        rf"(?P<cue>{_any_of(language.long_cues)})[,:]?\s"
        rf"|,\s|\s|-){lead_in}"
    )
    preceding = (
        rf"{quotes}(?:\s{_any_of(language.articles, -1)}(?=\s))?"
        rf"(?:(?P<cue>(?:\s[,:]?{_any_of(short_cues, -1)}(?!\w))+)"
        rf"(?:\s{_any_of(language.asides, -1)}(?!\w)){{0,3}}\s?[,(–—-]?\s?"
        rf"|(?P<mark>\s[,:;]|{dash})|\s|-){quotes}(?=\w)"
    )
    conjunction = rf",?\s{_any_of(language.conjunctions)}\s"
    acronym = rf"{quotes}[a-z]{{0,2}}[A-Z][\w&-]{{1,12}}+{quotes}"
    return Cues(
        re.compile(rf"\s?(?:{any_cue}(?:[,:]?\s|:)){{0,5}}\s?{lead_in}"),
        re.compile(rf"(\S++)(?:\s{any_cue}){{1,3}}\Z"),
        re.compile(rf"{conjunction}|,\s"),
        re.compile(
            rf"(?:[a-z]+,?\s)?({acronym}(?:,\s{acronym}){{0,6}}(?:{conjunction}|,\s(?=\S+,?\s[a-z]{{4}})){acronym})"
            r"(?:,?\s[a-z]{4,}\.?)?"
        ),
        re.compile(rf"(?<=[{QUOTES}])([^{QUOTES},]{{2,24}}),?[{QUOTES}],?\s\w"),
        re.compile(following),
        re.compile(preceding),
    )
