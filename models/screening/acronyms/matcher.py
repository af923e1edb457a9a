"""Match acronyms with long forms, both ways, by a likelihood ratio."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ...alignment.clsl import Clsl
from ..parsing.layout import MAX_SHORT_LETTERS, MAX_WORDS, SHORT, WORD, NameTable, Records
from ..parsing.names import Name
from ..parsing.weights import ACRONYM_FIELDS, ACRONYMS, PRUNING, SCORES, STYLES
from .forms import (
    ShortForm,
    is_long_form,
    long_text,
    may_explain,
    pack_short,
    repeats_word,
    short_forms,
)
from .likelihood import Likelihood, likelihoods, read_long_forms
from .listed import ListedForms
from .priors import ListPrior, legal_form_odds
from .search import RESULT, Forms, Question, Scratch, forms_of, search_acronyms

_SIFTED_AT_ONCE = 2048
_STYLES = np.array(STYLES)
_WORTH_EXPLAINING = SCORES.least_supported


class AcronymHit(NamedTuple):
    """A pair of names, with all that its evidence needs."""

    query: int
    listed: int
    score: float
    query_is_short: bool
    short: ShortForm
    path: list[int]
    """The letters' offsets into `long_text`."""


class AskedForms:
    """A batch's side of the search. The names in `countries` take part, with these country bits."""

    def __init__(
        self, names: Sequence[Name], table: NameTable, countries: Mapping[int, int], clsl: Clsl
    ) -> None:
        self.name, self._clsl = names.__getitem__, clsl
        shorts = [(at, form) for at in countries for form in short_forms(names[at])]
        longs = [at for at in countries if is_long_form(names[at])]
        packed = bytearray().join([pack_short(form, countries[at], clsl) for at, form in shorts])
        bits = [countries[at] for at in longs]
        self.short, self.forms = (
            shorts.__getitem__,
            forms_of(np.frombuffer(packed, SHORT), bits, longs, table),
        )
        self._scores: dict[int, Records] = {}

    def logits(self, longs: list[int]) -> Records:
        """Return CLSL's scores of some long forms, reading each once for all segments."""
        if unread := [at for at in longs if at not in self._scores]:
            logits, sizes = read_long_forms(self._clsl, [long_text(self.name(at)) for at in unread])
            for at, (start, end) in zip(
                unread, pairwise(accumulate(sizes, initial=0)), strict=True
            ):
                self._scores[at] = logits[start:end]
        return np.concatenate([self._scores[at] for at in longs])


_Side = AskedForms | ListedForms


class _Pair(NamedTuple):
    short: int
    form: ShortForm
    long: int
    odds: float


def _score(odds: float) -> float:
    """Map log odds to a score: in a straight line up to even odds, then levelling off."""
    rise, room = ACRONYMS.per_nat * odds, SCORES.bare_acronym - ACRONYMS.even_score
    return max(0.0, ACRONYMS.even_score + (rise if rise < 0 else room * math.tanh(rise / room)))


class AcronymMatcher:
    """Searches one segment's short and long forms. Threads may share it."""

    def __init__(self, listed: ListedForms, clsl: Clsl, prior: ListPrior) -> None:
        self._listed, self._clsl, self._prior = listed, clsl, prior
        self._explanations: dict[tuple[int, str], float] = {}

    def search(
        self,
        asked: AskedForms,
        least: float,
        is_wanted: Callable[[int, int], bool],
        *,
        prune: bool = True,
    ) -> list[AcronymHit]:
        """Return the wanted pairs of query and listed name that could score `least` in all."""
        as_short, as_long = self.plausible(asked.forms, least, prune=prune)
        # CLSL has yet to read a customer's long form, which costs more than all else.
        rows: list[tuple[int, int]] = as_long[["long", "short"]].tolist()
        wanted = [is_wanted(query, self._listed.short(row)[0]) for query, row in rows]
        hits = self._weigh(as_short, asked, self._listed)
        hits += self._weigh(as_long[np.array(wanted, np.bool_)], self._listed, asked)
        most_gain = ACRONYMS.per_nat * ACRONYMS.most_for_country
        return [hit for hit in hits if hit.score + most_gain >= least]

    def plausible(self, asked: Forms, least: float, *, prune: bool = True) -> list[Records]:
        """Return the candidates: for asked short forms, then for long ones."""
        gain = self._prior.odds + (PRUNING.clsl_gain if prune else math.inf)
        effects = (0, ACRONYM_FIELDS.other_country, ACRONYMS.per_nat * ACRONYMS.most_for_country)
        odds = [(least - effect - ACRONYMS.even_score) / ACRONYMS.per_nat for effect in effects]
        needs, own = np.array([need - gain for need in odds], np.float32), self._listed
        paths = np.empty((4, MAX_SHORT_LETTERS + 1))
        scratch = Scratch(paths, np.empty(_SIFTED_AT_ONCE, np.uint32), np.empty(MAX_WORDS, WORD))
        found: list[Records] = []
        for shorts, longs, starts in (
            (asked, own.forms, own.long_starts),
            (own.forms, asked, own.short_starts),
        ):
            forms = (shorts.shorts, longs.longs, longs.lines, longs.table, starts)
            question = Question(*forms, shorts is asked, needs, _STYLES, prune)
            results, count = np.empty(0, RESULT), 1024
            while count >= len(results):
                results = np.empty(count + 1, RESULT)
                count = search_acronyms(question, scratch, results)
            found.append(results[:count])
        return found

    def _weigh(self, plausible: Records, shorts: _Side, longs: _Side) -> list[AcronymHit]:
        """Score candidates by the likelihood ratio of CLSL against chance."""
        pairs = list(self._pairs(plausible, shorts, longs))
        if not pairs:
            return []
        query_is_short = longs is self._listed
        found = self._likelihoods([(pair.form.letters, pair.long) for pair in pairs], longs)
        hits: list[AcronymHit] = []
        for (short, form, long, odds), (likelihood, path) in zip(pairs, found, strict=True):
            if not query_is_short and _score(odds + likelihood) >= _WORTH_EXPLAINING:
                least = max(ACRONYMS.least_explaining, likelihood - ACRONYMS.worse_explaining)
                odds -= ACRONYMS.explained * (self._explanation(short, form) >= least)
            score = _score(odds + likelihood)
            loose_part = form.is_part and likelihood < ACRONYMS.least_likelihood_of_part
            if score > 0 and not loose_part:
                query, listed = (short, long) if query_is_short else (long, short)
                hits.append(AcronymHit(query, listed, score, query_is_short, form, path))
        return hits

    def _likelihoods(self, pairs: Sequence[tuple[str, int]], side: _Side) -> list[Likelihood]:
        rows: dict[int, int] = {}
        numbers = [rows.setdefault(long, len(rows)) for _, long in pairs]
        texts = [long_text(side.name(long)) for long in rows]
        if (logits := side.logits(list(rows))) is None:
            logits, _ = read_long_forms(self._clsl, texts)
        return likelihoods(self._clsl, [letters for letters, _ in pairs], numbers, texts, logits)

    def _explanation(self, short: int, form: ShortForm) -> float:
        """Return the best likelihood of a listed acronym under its entry's own long names.

        Where the list says what the letters stand for, another name fits them by chance.
        """
        key, name = (short, form.letters), self._listed.name
        if key not in self._explanations:
            longs = self._listed.longs_beside(short)
            pairs = [(form.letters, at) for at in longs if may_explain(form, name(short), name(at))]
            found = self._likelihoods(pairs, self._listed) if pairs else []
            self._explanations[key] = max([own for own, _ in found], default=-math.inf)
        return self._explanations[key]

    def _pairs(self, plausible: Records, shorts: _Side, longs: _Side) -> Iterator[_Pair]:
        """Give each candidate its odds, but for the likelihood of its letters."""
        results: list[tuple[int, int, float, float, float]] = plausible.tolist()
        for row, long, _, odds, spare in results:
            short, form = shorts.short(row)
            names = shorts.name(short), longs.name(long)
            legal = legal_form_odds(form, *names)
            # The search allowed the bonus to every short form that has a legal form.
            shortfall = ACRONYMS.same_legal_form * form.has_legal_form - legal
            if spare >= shortfall and not repeats_word(form, *names):
                yield _Pair(short, form, long, self._prior.odds + odds - shortfall)
