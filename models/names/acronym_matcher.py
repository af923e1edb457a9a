"""Match acronyms with long forms, both ways, by a likelihood ratio."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..alignment import Aligner, ScoredForms
from .acronym_forms import ShortForm, is_long_form, long_texts, short_forms
from .acronym_search import (
    LONG,
    MAX_SHORT_LETTERS,
    SHORT,
    SYMBOLS,
    Needs,
    describe_longs,
    search_acronyms,
)
from .layout import Ints, NameTable
from .parsing import Name
from .weights import ACRONYM_FIELDS, ACRONYMS, SCORES, STYLES

_SYMBOLS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
_BITS = {letter: 1 << number for number, letter in enumerate(_SYMBOLS)}
_ANCHOR = 0.7


class AcronymHit(NamedTuple):
    """A pair of names, with all that its evidence needs."""

    query: int
    listed: int
    score: float
    query_is_short: bool
    short: ShortForm
    scored: ScoredForms
    row: int
    wording: int
    log_ratio: float


class _Side:
    """The short and long forms among the listed names, or among a batch's.

    Only the names in `countries` take part; it gives each one's countries, hashed to bits.
    """

    def __init__(
        self,
        names: Sequence[Name],
        table: NameTable,
        countries: Mapping[int, int],
        aligner: Aligner,
        prior: float,
    ) -> None:
        self.names, self.table = names, table
        self.forms = [(at, form) for at in countries for form in short_forms(names[at])]
        self.shorts = np.array(
            [
                (
                    countries[at],
                    sum(map(_BITS.__getitem__, set(form.letters))),
                    prior
                    - aligner.chance_log_probability(form.letters)
                    - ACRONYMS.extra_word * form.left_out,
                    len(form.letters),
                    tuple(form.letters.encode().ljust(MAX_SHORT_LETTERS, b"\0")),
                )
                for at, form in self.forms
            ],
            SHORT,
        )
        self.long_names = [at for at in countries if is_long_form(names[at])]
        self.longs = np.array([(countries[at], 0, 0, 0, at, 0) for at in self.long_names], LONG)
        describe_longs(table, self.longs)


def _by_initial(initials: Ints) -> tuple[Ints, Ints]:
    rows = [np.flatnonzero(initials >> initial & 1) for initial in range(SYMBOLS)]
    return np.array([0, *accumulate(map(len, rows))], np.int64), np.concatenate(rows)


def acronym_score(odds: float) -> float:
    """Map log odds to a score: straight up to the default review line, then levelling off."""
    rise, room = ACRONYMS.per_nat * odds, SCORES.bare_acronym - _ANCHOR
    return max(0.0, _ANCHOR + (rise if rise < 0 else room * math.tanh(rise / room)))


class AcronymMatcher:
    """An index of the listed short and long forms. Threads may share it.

    Without `use_scores`, listed long forms go through CLSL as searches meet them.
    """

    def __init__(
        self,
        names: Sequence[Name],
        table: NameTable,
        countries: Mapping[int, int],
        aligner: Aligner,
        list_size: int,
    ) -> None:
        self._aligner = aligner
        self._styles = np.array(STYLES, np.float32)
        # Ten times the entries give ten times the chance hits, so they need ten times the odds.
        self._prior = -math.log(max(list_size, ACRONYMS.least_list_size)) - ACRONYMS.odds_at_review
        self._listed = side = _Side(names, table, countries, aligner, self._prior)
        firsts = np.array([_BITS[form.letters[0]] for _, form in side.forms], np.int64)
        self._shorts_by_initial = _by_initial(firsts)
        self._longs_by_initial = _by_initial(side.longs["initials"])
        self._scored: ScoredForms | None = None
        self._rows: dict[str, int] = {}

    def long_texts(self) -> list[str]:
        """Return the distinct texts that CLSL reads for the listed long forms."""
        names = self._listed.names
        return sorted({text for at in self._listed.long_names for text in long_texts(names[at])})

    def use_scores(self, texts: Sequence[str], scored: ScoredForms) -> None:
        """Take CLSL's scores for `long_texts`, computed beforehand."""
        self._rows = {text: row for row, text in enumerate(texts)}
        self._scored = scored

    def search(
        self,
        queries: Sequence[Name],
        table: NameTable,
        countries: Mapping[int, int],
        least: float,
        *,
        prune: bool = True,
    ) -> list[AcronymHit]:
        """Return the pairs that could score `least` once their countries are counted."""
        asked = _Side(queries, table, countries, self._aligner, self._prior)
        gain = ACRONYMS.clsl_most_gain + ACRONYMS.same_legal_form
        effects = (ACRONYM_FIELDS.same_country, 0, ACRONYM_FIELDS.other_country)
        needs = Needs(*(min(least - e - _ANCHOR, 0.15) / ACRONYMS.per_nat - gain for e in effects))
        return [
            *self._search(asked, self._listed, self._longs_by_initial, needs, prune),
            *self._search(self._listed, asked, self._shorts_by_initial, needs, prune),
        ]

    def _search(
        self, shorts: _Side, longs: _Side, by_initial: tuple[Ints, Ints], needs: Needs, prune: bool
    ) -> list[AcronymHit]:
        if not shorts.forms or not longs.long_names:
            return []
        query_is_short = longs is self._listed
        forms = (shorts.shorts, longs.longs, longs.table)
        pairs, cheap = search_acronyms(
            *forms, by_initial, query_is_short, needs, self._styles, prune
        )
        if not len(pairs):
            return []
        found = [(*shorts.forms[short], longs.long_names[long]) for short, long in pairs.tolist()]
        texts = [long_texts(longs.names[long]) for _, _, long in found]
        scored, rows = self._scored, self._rows
        if scored is None or not query_is_short:
            distinct = list({text: None for wordings in texts for text in wordings})
            scored = self._aligner.score_long_forms(distinct)
            rows = {text: row for row, text in enumerate(distinct)}
        letters = [
            form.letters for (_, form, _), own in zip(found, texts, strict=True) for _ in own
        ]
        learned = iter(
            scored.pair_log_likelihoods(letters, [rows[t] for own in texts for t in own]).tolist()
        )
        hits: list[AcronymHit] = []
        for (short, form, long), own, likelihood, base in zip(
            found, texts, cheap.tolist(), shorts.shorts["odds"][pairs[:, 0]].tolist(), strict=True
        ):
            best, wording = max((next(learned), wording) for wording in range(len(own)))
            if best == -math.inf:
                continue
            DEBUG.append((query_is_short, short, long, likelihood, best, base, form))
            likelihood += min(ACRONYMS.clsl_share * (best - likelihood), ACRONYMS.clsl_most_gain)
            odds = base + likelihood
            if not set(shorts.names[short].forms).isdisjoint(longs.names[long].forms):
                odds += ACRONYMS.same_legal_form
            query, listed = (short, long) if query_is_short else (long, short)
            place = (scored, rows[own[wording]], wording)
            score, ratio = acronym_score(odds), odds - self._prior
            hits.append(AcronymHit(query, listed, score, query_is_short, form, *place, ratio))
        return hits


DEBUG = __import__("collections").deque(maxlen=0)
