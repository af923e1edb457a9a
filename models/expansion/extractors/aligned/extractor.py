"""Put the patterns, the cheap alignment and CLSL together."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....alignment.clsl import Clsl
from ...languages import Language
from ...passage import Span
from ...short_forms import singular
from ...technique import Options
from ..base import Definition, Extractor
from . import patterns
from .boundaries import choose
from .proposals import Proposal
from .unbracketed import promising
from .weights import RECORD, WEIGHTS
from .words import Text, split

# An acronym by its capitals, or a quoted word that may be one.
_MENTION = re.compile(
    r"[A-Z](?<![\w&/-].)"
    r"(?:[a-z]{0,2}[A-Z0-9][\w&]{0,14}+(?>(?:[-/][A-Z0-9][\w&]{0,14}+){0,3})(?! \d{5})"
    r"|(?<=[\"“].)[a-z]{2,7}+(?=[\"”]))"
)
_ANOTHER_ACRONYM = re.compile(r"[A-Z]?[a-z-]{0,9}[A-Z][A-Z0-9]{1,4}s?|[A-Z]{2,}[a-z]{1,2}")
_RULES_VERSION = 1
_DOUBT = 0.45
"""CLSL is asked when the next best boundary is this close."""
_CLSL_WEIGHT = 0.5
_REDEFINITION = 3.5
"""The score that a second meaning of a short form needs."""


class _Finding(NamedTuple):
    score: float
    short: Span
    long: Span
    rival: Span
    margin: float


class Aligned(Extractor):
    """Brackets, glossaries, cue words and distance propose; alignment chooses the boundary."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._clsl = Clsl(options.alignment_model, options.device)
        self.version = f"{_RULES_VERSION}:{self._clsl.version}:{tuple(WEIGHTS)}"
        # Load the model now, so that a bad one fails at start-up and no document waits for it.
        self._clsl.score_long_forms(["a b"]).pair_log_likelihoods(["AB"], np.arange(1))

    def extract(self, text: str, language: Language) -> list[Definition]:
        return self.extract_batch([(text, language)])[0]

    def extract_batch(self, texts: Sequence[tuple[str, Language]]) -> list[list[Definition]]:
        findings = [_findings(text, language) for text, language in texts]
        doubtful = [
            (own, number, text)
            for own, (text, language) in zip(findings, texts, strict=True)
            for number, found in enumerate(own)
            if found.margin < _DOUBT and not _starts_name(text[slice(*found.long)], language)
        ]
        if doubtful:
            self._ask_clsl(doubtful)
        return [
            [Definition(found.short, found.long, _confidence(found)) for found in own]
            for own in findings
        ]

    def _ask_clsl(self, doubtful: Sequence[tuple[list[_Finding], int, str]]) -> None:
        """Take the other boundary where the model finds the letters much likelier there."""
        cases = [(own[number], text) for own, number, text in doubtful]
        longs = [text[slice(*span)] for found, text in cases for span in (found.long, found.rival)]
        shorts = [singular(text[slice(*found.short)]) for found, text in cases for _ in range(2)]
        scored = self._clsl.score_long_forms(longs)
        likelihoods = scored.pair_log_likelihoods(shorts, np.arange(len(longs))).reshape(-1, 2)
        for (own, number, _), (best, rival) in zip(doubtful, likelihoods.tolist(), strict=True):
            found = own[number]
            if math.isfinite(best) and _CLSL_WEIGHT * (rival - best) > found.margin:
                own[number] = found._replace(long=found.rival)


def _confidence(found: _Finding) -> float:
    """Return the chance that it is a definition at all, times that of the boundary being right.

    The slopes are fitted on the train files of Ab3P, BIOADI and Schwartz-Hearst.
    """
    defines = 1 / (1 + math.exp(-0.7 * found.score))
    bounded = 1 / (1 + math.exp(-2.8 * found.margin))
    return 0.98 * defines * bounded


def _starts_name(long: str, language: Language) -> bool:
    """CLSL knows letters, and would cut "Association pour la ..." down to those that it needs."""
    return long[0].isupper() and long.partition(" ")[0].lower() in language.name_heads


def _findings(text: str, language: Language) -> list[_Finding]:
    """Try the patterns from the surest to the weakest, each on the short forms still undefined."""
    arrays = split(text, language)
    explicit = patterns.in_brackets(text, language) + patterns.in_glossary(text, language)
    findings = _judge(text, arrays, language, explicit)
    defined = {singular(text[slice(*found.short)]) for found in findings}
    implicit: list[Proposal] = []
    for start, end, near, *distant in promising(*arrays).tolist():
        mention = _MENTION.match(text, start)
        if not mention or (short := singular(mention.group())) in defined:
            continue
        if near:
            implicit += patterns.by_cues(text, language, mention.span())
        if distant[1] and mention.end() == end:
            implicit.append(patterns.at_a_distance((start, end), short, *distant))
    return _without_rivals(text, findings + _judge(text, arrays, language, implicit))


def _judge(
    text: str, arrays: Text, language: Language, proposals: list[Proposal]
) -> list[_Finding]:
    if not proposals:
        return []
    rows = np.array([value for proposal in proposals for value in proposal[:5]], dtype=np.int32)
    chosen = choose(*arrays, rows.reshape(-1, 5), language.compounds, RECORD).tolist()
    findings: list[_Finding] = []
    for proposal, (score, start, end, second, *rival) in zip(proposals, chosen, strict=True):
        if score + proposal.prior <= 0:
            continue
        short, long = _without_shared_ending(text, proposal[:2], (int(start), int(end)))
        written, other = text[slice(*short)], (int(rival[0]), int(rival[1]))
        if _says_more(text[slice(*long)], written):
            open_rival = short == proposal[:2] and _says_more(text[slice(*other)], written)
            margin = score - second if open_rival else math.inf
            findings.append(_Finding(score + proposal.prior, short, long, other, margin))
    return findings


def _without_shared_ending(text: str, short: Span, long: Span) -> tuple[Span, Span]:
    """Read `Rapid Loan Desk in Sweden (RLD in Sweden)` as defining `RLD`.

    One common noun stays, as writers take `MAP kinase` for the short form.
    """
    _, space, rest = text[slice(*short)].partition(" ")
    noun = rest.islower() and " " not in rest
    if len(rest) > 3 and not (noun or rest.isupper()) and text.endswith(space + rest, *long):
        return (short[0], short[1] - len(rest) - 1), (long[0], long[1] - len(rest) - 1)
    return short, long


def _says_more(long: str, short: str) -> bool:
    """Refuse a long form that repeats the short form, or is just another acronym."""
    if len(long) <= len(short) or _ANOTHER_ACRONYM.fullmatch(long):
        return False
    at = long.find(short)
    if at < 0 or len(short) < 2:
        return True
    ending = long[at + len(short) :].removeprefix("s")
    return ending[:1].islower() or long[at - 1 : at].isalpha()


def _without_rivals(text: str, findings: list[_Finding]) -> list[_Finding]:
    """Keep the best reading of each short form and stretch of text, unless both are sure."""
    if len(findings) < 2:
        return findings
    kept: list[_Finding] = []
    taken: set[Span | str | int] = set()
    for found in sorted(findings, reverse=True):
        claims = (singular(text[slice(*found.short)]), found.long[1])
        if found.short not in taken and (found.score > _REDEFINITION or taken.isdisjoint(claims)):
            kept.append(found)
            taken.update((found.short, *claims))
    return kept
