"""Put the patterns, the cheap alignment, the ranker and CLSL together."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import add, itemgetter

from more_itertools import map_reduce

from .....schemas.events import content_hash
from ....alignment.clsl import Clsl
from ....alignment.letters import letters_of
from ...languages import Language
from ...passage import Passage
from ...short_forms import singular
from ...technique import Options
from ..base import Definition, Extractor
from . import patterns
from .brackets import in_brackets
from .clutter import mended, without_clutter
from .coordination import with_shared_words
from .judging import judge, without_rivals
from .proposals import Finding, Proposal
from .ranker import Ranker, shipped_ranker
from .unbracketed import promising
from .weights import WEIGHTS
from .words import split

# An acronym by its capitals, or a quoted word that may be one.
_MENTION = re.compile(
    r"[A-Z](?<![\w&/-].)"
    r"(?:[a-z]{0,2}[A-Z0-9][\w&]{0,14}+(?>(?:[-/][A-Z0-9][\w&]{0,14}+){0,3})(?! \d{5})"
    r"|(?<=[\"“].)[a-z]{2,7}+(?=[\"”]))"
)
_RULES_VERSION = 2
_DOUBT = 0.45
"""CLSL is asked when the next best boundary is this close."""
_CLSL_WEIGHT = 0.5


class Aligned(Extractor):
    """Brackets, glossaries, cue words and distance propose; alignment and a ranker choose."""

    def __init__(self, options: Options, ranker: Ranker | None = None) -> None:
        super().__init__(options)
        self._ranker = ranker or shipped_ranker()
        self._clsl = Clsl(options.alignment_model, options.device, options.beam_width, "expansion")
        self.version = content_hash(
            _RULES_VERSION,
            self._clsl.version,
            options.beam_width,
            tuple(WEIGHTS),
            self._ranker.to_json(),
        )
        # Load the model now, so that a bad one fails at start-up and no document waits for it.
        self._clsl.align(self._clsl.score_long_forms(["a b"]), ["AB"], [0])

    def extract(self, text: str, language: Language) -> list[Definition]:
        return self.extract_batch([(text, language)])[0]

    def extract_batch(self, texts: Sequence[tuple[str, Language]]) -> list[list[Definition]]:
        passages = [(without_clutter(text), language) for text, language in texts]
        texts = [(passage.text, language) for passage, language in passages]
        by_language = {
            language: _findings(own, language, self._ranker)
            for language, own in map_reduce(texts, itemgetter(1), itemgetter(0)).items()
        }
        findings = [next(by_language[language]) for _, language in texts]
        doubtful = [
            (own, number, text)
            for own, (text, language) in zip(findings, texts, strict=True)
            for number, found in enumerate(own)
            if found.margin < _DOUBT and not _starts_name(text[slice(*found.long)], language)
        ]
        if doubtful:
            self._ask_clsl(doubtful)
        return [
            [_definition(found, *read) for found in own]
            for own, read in zip(findings, passages, strict=True)
        ]

    def _ask_clsl(self, doubtful: Sequence[tuple[list[Finding], int, str]]) -> None:
        """Take the other boundary where the model finds the letters much likelier there."""
        cases = [(own[number], text) for own, number, text in doubtful]
        longs = [text[slice(*span)] for found, text in cases for span in (found.long, found.rival)]
        shorts = [singular(text[slice(*found.short)]) for found, text in cases for _ in range(2)]
        letters = [letters_of(short).text for short in shorts]
        scored = self._clsl.score_long_forms(longs)
        likelihoods = self._clsl.align(scored, letters, range(len(longs))).total.reshape(-1, 2)
        for (own, number, _), (best, rival) in zip(doubtful, likelihoods.tolist(), strict=True):
            found = own[number]
            if math.isfinite(best) and _CLSL_WEIGHT * (rival - best) > found.margin:
                own[number] = found._replace(long=found.rival)


def _definition(found: Finding, passage: Passage, language: Language) -> Definition:
    text, short, long = passage.text, found.short, found.long
    wording = mended(found.long_form(text), text[short[0] : short[1]], language)
    if passage.maps:
        short, long = passage.source_span(short), passage.source_span(long)
    return Definition(short, long, found.confidence, wording)


def _starts_name(long: str, language: Language) -> bool:
    """CLSL knows letters, and would cut "Association pour la ..." down to those that it needs."""
    return long[0].isupper() and long.partition(" ")[0].lower() in language.name_heads


def _findings(texts: Sequence[str], language: Language, ranker: Ranker) -> Iterator[list[Finding]]:
    """Try the patterns from the surest to the weakest, each on the short forms still undefined.

    Each step is done for all texts before the next, so compiled code is entered once for them.
    """
    explicit = [in_brackets(t, language) + patterns.in_glossary(t, language) for t in texts]
    arrays = split(texts, language)
    mentions: list[list[int]] = promising(*arrays).tolist()
    findings = judge(texts, arrays, language, explicit, ranker)
    findings = [
        with_shared_words(text, language, proposals, own) if len(proposals) > 1 else own
        for text, proposals, own in zip(texts, explicit, findings, strict=True)
    ]
    implicit: list[list[Proposal]] = [[] for _ in texts]
    for number, rows in groupby(mentions, lambda row: row[0]):
        implicit[number] = _unbracketed(texts[number], language, findings[number], rows)
    further = judge(texts, arrays, language, implicit, ranker)
    return map(without_rivals, texts, map(add, findings, further))


def _unbracketed(
    text: str, language: Language, findings: Sequence[Finding], mentions: Iterable[list[int]]
) -> list[Proposal]:
    defined = {singular(text[slice(*found.short)]) for found in findings}
    proposals: list[Proposal] = []
    for _, start, end, near, first, last in mentions:
        if text[start:end] in defined and text[end : end + 1] not in "-/":
            continue
        mention = _MENTION.match(text, start)
        if not mention or (short := singular(mention.group())) in defined:
            continue
        if text[start : mention.end() + 5] in defined:  # The "HDA" of "HDA 2014".
            continue
        if near:
            proposals += patterns.by_cues(text, language, mention.span())
        if last and mention.end() == end:
            proposals.append(patterns.at_a_distance((start, end), short, first, last))
    return proposals
