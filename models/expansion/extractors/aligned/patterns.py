"""Definitions without a bracket: in a glossary, by a cue word, or at a distance."""

import re

from ...languages import Language
from ...passage import Span
from .cues import QUOTES, cues_of
from .proposals import MAY_BE_NAME, MAY_FILL, REACH, Proposal
from .shapes import letter_count, shape_prior
from .trimming import backwards
from .words import PHRASE_CHARS

_GLOSSARY = -1.5
# A base and a cost for each letter: the weaker the link, the nearer to plain initials it must be.
_PHRASE, _MARK, _ADJACENT = (-1.0, -1.0), (-0.8, -1.7), (-1.0, -1.85)
_COMPOUND_PHRASE = (-1.0, -0.6)  # Letters inside a joined noun earn less than initials.
_DISTANT = (1.0, -2.0)

# Written backwards, to be matched leftwards from an equals sign.
_TERM_BEFORE = re.compile(r" ?\)?([\w&/.+-]{0,19}[^\W_])(?![\w&/.+-])")
_EQUALS = re.compile("= *")


def in_glossary(text: str, language: Language) -> list[Proposal]:
    """`SHORT = long`, where the next entry may follow with no punctuation."""
    proposals: list[Proposal] = []
    limit = len(text)
    for sign in reversed([*_EQUALS.finditer(text)] if "=" in text else ()):
        if term := _TERM_BEFORE.match(backwards(text, sign.start(), 24)):
            start, end = sign.start() - term.end(1), sign.start() - term.start(1)
            worded = text[sign.end() : sign.end() + 1].isalpha()
            if worded and (prior := shape_prior(text[start:end], language)) is not None:
                freedom = MAY_BE_NAME | MAY_FILL
                proposals.append(
                    Proposal(start, end, sign.end(), limit, freedom, prior / 2 + _GLOSSARY)
                )
            limit = max(start, 0)
    return proposals


def by_cues(text: str, language: Language, mention: Span) -> list[Proposal]:
    """`long, or SHORT`, `SHORT stands for long`, `SHORT: long`, and the two side by side."""
    start, end = mention
    prior = shape_prior(text[start:end], language)
    if prior is None:
        return []
    proposals: list[Proposal] = []
    cues, size = cues_of(language), letter_count(text[start:end])
    if link := cues.following.match(text, end):
        base, per_letter = _strength(link, language)
        chance = prior + base + per_letter * size
        proposals.append(Proposal(start, end, link.end(), link.end() + REACH, 0, chance))
    if link := cues.preceding.match(backwards(text, start, 80)):
        base, per_letter = _strength(link, language)
        anchor, chance = start - link.end(), prior + base + per_letter * size
        proposals.append(Proposal(start, end, anchor, max(0, anchor - REACH), 0, chance))
    return proposals


def at_a_distance(mention: Span, short: str, start: int, end: int) -> Proposal:
    """A name in one sentence, and its bare initials in another."""
    return Proposal(*mention, start, end, 0, _DISTANT[0] + _DISTANT[1] * len(short))


def _strength(link: re.Match[str], language: Language) -> tuple[float, float]:
    cue, mark = link.group("cue", "mark")
    if cue and (len(cue.strip()) > PHRASE_CHARS or link.group()[0] in QUOTES):
        return _COMPOUND_PHRASE if language.compounds else _PHRASE
    return _MARK if cue or mark else _ADJACENT
