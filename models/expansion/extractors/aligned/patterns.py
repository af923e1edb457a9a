"""The shapes that a definition takes. Each proposes a short form and where to look for the long.

Priors are log odds that such a pattern round such a short form is a definition, letters aside.
"""

import re

from ...languages import Language
from ...passage import Span
from .cues import QUOTES, cues_of
from .proposals import MAY_BE_NAME, MAY_FILL, REACH, Proposal
from .shapes import letter_count, shape_prior
from .words import PHRASE_CHARS

_GLUED = -1.5  # No space before the bracket, as in "poly(A)".
_LATER_ITEM = -1.5
_CROWDED = -0.5
_QUOTED = 0.5
_SHORT_FIRST = -4.0
_GLOSSARY = -1.5
# A base and a cost for each letter: the weaker the link, the nearer to plain initials it must be.
_PHRASE, _MARK, _ADJACENT, _DESCRIBED = (-1.0, -1.0), (-0.8, -1.7), (-1.0, -1.85), (0.0, -0.8)
_DISTANT = (1.0, -2.0)

_TRIMMED = f" \n,.–—-{QUOTES}"
_BRACKETS = re.compile(r"[(\[]((?>(?:[^()\[\]]{1,250}+|[(\[][^()\[\]]{0,60}+[)\]]){1,9}))[)\]]")
# Most brackets in reports hold only figures, as in "(n = 12)".
_WORDED = re.compile(r"[^\W\d](?! ?[=<>]|\d*%)")
_LAW_NUMBER = re.compile(r" (?:[Nn]\.?[or°º]\.? ?)?\d{1,5}/\d")  # "Regulation (EU) No 269/2014"
_ITEM = re.compile(r"(?>(?:[^,; ]|,(?! )| (?![–—-] )){1,250})")
# These two are written backwards, to be matched leftwards from a bracket or an equals sign.
_WORD_BEFORE = re.compile(rf"\s{{0,2}}[{QUOTES}]?(?:[a-z]{{1,4}}'(?=[A-Z]))?([^\s,;:]{{1,24}})")
_TERM_BEFORE = re.compile(r" ?\)?([\w&/.+-]{0,19}[^\W_])(?![\w&/.+-])")
_EQUALS = re.compile("= *")
_INFLECTED = re.compile(r"(?<=[A-Z])'(?!s\Z)[a-z]{1,4}\Z")


def _backwards(text: str, end: int, size: int) -> str:
    return text[max(0, end - size) : end][::-1]


def _trim(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    if piece.isalnum():
        return start, end
    start += len(piece) - len(piece.lstrip(_TRIMMED))
    kept = piece.strip(_TRIMMED)
    if inflection := "'" in kept and _INFLECTED.search(kept):
        return start, start + inflection.start()
    dotted = "." in kept and text.startswith(".", start + len(kept))
    return start, start + len(kept) + (dotted and not kept[-1].isdigit())


def in_brackets(text: str, language: Language) -> list[Proposal]:
    """`long (SHORT)`, `long (the "SHORT"; see below)` and `SHORT (long)`."""
    proposals: list[Proposal] = []
    at = 0
    while bracket := _BRACKETS.search(text, at):
        at, end = bracket.span(1)
        if not _WORDED.search(text, at, end):
            continue
        before = text[max(0, at - 5) : at - 1]
        anchor = at - 1 - len(before) + len(before.rstrip(f" \n,{QUOTES}"))
        if anchor > 0 and not _LAW_NUMBER.match(text, end + 1):
            glued = _GLUED if anchor == at - 1 else 0.0
            proposals += _short_inside(text, language, (at, end), anchor, glued)
            if end - at > 4 and (proposal := _long_inside(text, language, (at, end), glued)):
                proposals.append(proposal)
    return proposals


def _short_inside(
    text: str, language: Language, inside: Span, anchor: int, glued: float
) -> list[Proposal]:
    if text[inside[0] : inside[1]].isalnum():
        shorts = [inside]
    else:
        opening = cues_of(language).opening
        items = [item.span() for item in _ITEM.finditer(text, *inside)]
        leads = [(opening.match(text, start, end), start, end) for start, end in items[:3]]
        shorts = [_trim(text, lead.end() if lead else start, end) for lead, start, end in leads]
        if (
            twin := cues_of(language).quoted_first.match(text, shorts[0][0], inside[1])
            if shorts
            else None
        ):
            shorts[0] = twin.span(1)
    proposals: list[Proposal] = []
    for number, (start, end) in enumerate(shorts):
        prior = shape_prior(text[start:end], language)
        if prior is None:
            continue
        quoted = text[start - 1] in QUOTES
        prior += glued if prior < 0 else glued / 3
        prior += _LATER_ITEM * (number > 0) + _CROWDED * (len(shorts) > 1) + _QUOTED * quoted
        proposals.append(Proposal(start, end, anchor, max(0, anchor - REACH), MAY_BE_NAME, prior))
        if quoted:
            proposals += _before_description(text, (start, end), anchor, prior)
    return proposals


def _before_description(text: str, short: Span, end: int, prior: float) -> list[Proposal]:
    """As in contracts: `Norvale River Bank AB, a company registered in Sweden ("NRB")`."""
    proposals: list[Proposal] = []
    prior += _DESCRIBED[0] + _DESCRIBED[1] * (short[1] - short[0])
    while len(proposals) < 6 and (end := text.rfind(", ", max(0, end - REACH), end)) > 0:
        proposals.append(Proposal(*short, end, max(0, end - REACH), 0, prior))
    return proposals


def _long_inside(text: str, language: Language, inside: Span, glued: float) -> Proposal | None:
    bracket = inside[0] - 1
    word = _WORD_BEFORE.match(_backwards(text, bracket, 32))
    if not word:
        return None
    noun = " " + word[1][::-1]
    if noun.islower() and text.endswith(noun, *inside):  # "TOY clock (time-of-year clock)"
        bracket, inside = bracket - word.end(1), (inside[0], inside[1] - len(noun))
        word = _WORD_BEFORE.match(_backwards(text, bracket, 32))
        if not word:
            return None
    end = bracket - word.start(1)
    start, end = _trim(text, end - len(word[1].rstrip("([")), end)
    prior = shape_prior(text[start:end], language)
    lead = cues_of(language).opening.match(text, *inside) if prior is not None else None
    if prior is None or not lead or inside[1] - lead.end() <= end - start:
        return None
    prior = 1.5 * prior + _SHORT_FIRST + glued / 3
    return Proposal(start, end, lead.end(), inside[1], MAY_BE_NAME | MAY_FILL, prior)


def in_glossary(text: str, language: Language) -> list[Proposal]:
    """`SHORT = long`, where the next entry may follow with no punctuation."""
    proposals: list[Proposal] = []
    limit = len(text)
    for sign in reversed(list(_EQUALS.finditer(text))):
        if term := _TERM_BEFORE.match(_backwards(text, sign.start(), 24)):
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
        base, per_letter = _strength(link)
        chance = prior + base + per_letter * size
        proposals.append(Proposal(start, end, link.end(), link.end() + REACH, 0, chance))
    if link := cues.preceding.match(_backwards(text, start, 80)):
        base, per_letter = _strength(link)
        anchor, chance = start - link.end(), prior + base + per_letter * size
        proposals.append(Proposal(start, end, anchor, max(0, anchor - REACH), 0, chance))
    return proposals


def at_a_distance(mention: Span, short: str, start: int, end: int) -> Proposal:
    """A name in one sentence, and its bare initials in another."""
    return Proposal(*mention, start, end, 0, _DISTANT[0] + _DISTANT[1] * len(short))


def _strength(link: re.Match[str]) -> tuple[float, float]:
    cue, mark = link.group("cue", "mark")
    if cue and (len(cue.strip()) > PHRASE_CHARS or link.group()[0] in QUOTES):
        return _PHRASE
    return _MARK if cue or mark else _ADJACENT
