"""Pick the stretches of a text that are worth screening: those with the words of one entry."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from ..expansion.short_forms import looks_like_acronym
from ..screening.parsing.vocabulary import PARTICLES, TITLES
from .listed_words import BRAND, OPENING, PERSONAL, SOUND, SPELLING, WHOLE, joined
from .lookup import Lookup, in_both
from .weights import WEIGHTS
from .words import TOKEN, Word, is_place_or_form, legal_places, word_reader

_GAP = re.compile(r"[ ']{0,3}(?:[-–/] ?)?\n? {0,12}'?")
_PAUSE = re.compile(r"[ \n]?[.,()\t\"“”«»]{1,3}[ \n]{0,2}[(\"“«]?")
_LEADING = ("AL", "EL", "BIN", "IBN")
_PARTICLES = PARTICLES - {"THE", "AND", "AS", "AT"}
_MOST_LINKS = 3
_NEIGHBOURS = 5
_ABBREVIATED = 4
_SHORT_KEY = 3
_OPEN_BRACKET = re.compile(r"\s?\([\"“«]?([^()]*)$")

_Entry = tuple[str, str]


class NameSpan(NamedTuple):
    """A possible name. `core` leaves out its linking words and legal forms."""

    start: int
    end: int
    core: tuple[Word, ...]
    has_form: bool
    paused: bool
    """It runs over a comma, a bracket or the like."""
    neighbours: tuple[Word, ...]
    """The capitalised words that touch it, of which it may be a part."""
    opens: tuple[_Entry, ...] = ()
    """The listed persons who may go by this: by their first two names, or by an initial."""
    common: bool = False
    """Many listed persons have each of its words."""
    initialled: bool = False
    """It is an initial and a surname."""

    def shown(self, text: str) -> tuple[int, int]:
        """Return its offsets with no bracket left open. An acronym there is a mention by itself."""
        inside = _OPEN_BRACKET.search(text, self.start, self.end)
        if inside and looks_like_acronym(inside[1]) and not is_place_or_form(inside[1]):
            return self.start, inside.start()
        return self.start, self.end + bool(inside and text.startswith(")", self.end))


class _Token(NamedTuple):
    word: Word
    start: int
    end: int
    paused: bool
    """Punctuation stands before it."""


class SpanFinder:
    """Asks only which entries have a word, and reads none but a few namesakes."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup, self._count = lookup, lookup.count

    def find(self, text: str, language: str) -> list[NameSpan]:
        """Return spans in order of their start. They may overlap."""
        return [span for run in self._runs(text, language) for span in self._spans(text, run)]

    def _runs(self, text: str, language: str) -> Iterator[list[_Token]]:
        """Yield the longest stretches of words that can all be in one name."""
        found = list(TOKEN.finditer(text))
        words = list(map(word_reader(language), [token[0] for token in found]))
        run: list[_Token] = []
        last = -2
        for at in sorted(self._name_like(words)):
            links = range(last + 1, at)
            if len(links) > _MOST_LINKS or not run or not all(words[i].linking for i in links):
                yield run
                run, links = [], range(at - (at > 0 and words[at - 1].text in _LEADING), at)
            for i in (*links, at):
                start, end = found[i].span()
                gap = text[run[-1].end : start] if run else ""
                paused = gap != " " and not _GAP.fullmatch(gap)
                if paused and not _goes_on(run[-1].word, gap):
                    yield run
                    run, paused = [], False
                run.append(_Token(words[i], start, end, paused and not _is_initial(run[-1], gap)))
            last = at
        yield run

    def _name_like(self, words: Sequence[Word]) -> set[int]:
        """Capitalised words and their numbers; and in any case, a listed name's rare words."""
        found = {at for at, word in enumerate(words) if word.capital}
        found |= {at + 1 for at in found if at + 1 < len(words) and words[at + 1].text.isdigit()}
        for at, word in enumerate(words):
            if self._is_rare(word):
                found.add(at)
                for side in (range(at - 1, -1, -1), range(at + 1, len(words))):
                    for near in side[:_NEIGHBOURS]:
                        if not self._is_listed(words[near]):
                            break
                        found.add(near)
        return found

    def _spans(self, text: str, run: Sequence[_Token]) -> Iterator[NameSpan]:
        legal = legal_places([token.word.text for token in run]) if len(run) > 1 else set[int]()
        core = [at for at, token in enumerate(run) if not (token.word.linking or at in legal)]
        for first in range(len(core)):
            places = core[first : first + WEIGHTS.most_words]
            for size in self._sizes(run, places):
                words = tuple(run[at].word for at in places[:size])
                inner = range(places[0], places[size - 1] + 1)
                yield _span(text, run, inner, words, legal)._replace(
                    opens=self._opened_by(words),
                    common=min(map(self._bearers, words)) >= WEIGHTS.common_bearers,
                )
            if (at := places[0]) and self._is_initialled(text, run[at - 1], run[at]):
                span = _span(text, run, range(at - 1, at + 1), (run[at].word,), legal)
                opens = self._namesakes(PERSONAL + run[at].word.text)
                yield span._replace(initialled=True, opens=opens)

    def _is_listed(self, word: Word) -> bool:
        return bool(self._count(PERSONAL + word.text) or self._count(SPELLING + word.text))

    def _bearers(self, word: Word) -> int:
        return self._count(PERSONAL + word.text)

    def _opened_by(self, words: Sequence[Word]) -> tuple[_Entry, ...]:
        untitled = [*dropwhile(TITLES.__contains__, (word.text for word in words))]
        return self._namesakes(OPENING + " ".join(untitled)) if len(untitled) == 2 else ()

    def _namesakes(self, key: str) -> tuple[_Entry, ...]:
        if not 0 < self._count(key) <= WEIGHTS.most_namesakes:
            return ()
        return tuple((entity.list, entity.id) for entity in self._lookup.entries(key))

    def _is_initialled(self, text: str, before: _Token, token: _Token) -> bool:
        word = token.word
        is_rare = not word.familiar and len(word.text) >= WEIGHTS.distinctive_letters
        has_initial = before.word.capital and _is_initial(before, text[before.end : token.start])
        return is_rare and has_initial and 0 < self._bearers(word) <= WEIGHTS.most_namesakes

    def _sizes(self, run: Sequence[_Token], places: Sequence[int]) -> Iterator[int]:
        """Say how many of these words may be a name. One of them may be misspelt, or extra."""
        shared, known, rare, strays, whole = None, 0, False, 0, ""
        for size, at in enumerate(places, 1):
            word = run[at].word
            entries = self._lookup.owners(SOUND + word.key)
            if len(both := entries if shared is None else in_both(shared, entries)):
                shared, known, rare = both, known + 1, rare or self._is_rare(word)
            else:
                beside = places[size - 2 : size] if size > 1 else places[:2]
                touches = beside[-1] - beside[0] == 1 and not run[beside[-1]].paused
                strays += 1 if (touches or known > 1) and word.text.isalpha() else 2
            if strays > 1 and size > _MOST_LINKS:
                return
            whole += joined([word.key])
            is_whole = self._count(WHOLE + whole) > 0
            if size == 1:
                is_brand = not word.familiar and self._count(BRAND + word.text)
                fits = is_brand or (is_whole and self._may_stand_alone(word))
            else:
                respaced = len(whole) > _SHORT_KEY and is_whole
                ends_well = len(both) or not word.ordinary
                fits = respaced or (strays <= 1 and ends_well and (known > 1 or rare))
            if fits:
                yield size

    def _is_rare(self, word: Word) -> bool:
        return not word.ordinary and _is_long(word) and self._is_listed(word)

    def _may_stand_alone(self, word: Word) -> bool:
        respellable = not word.ordinary and len(word.text) >= WEIGHTS.distinctive_letters
        return respellable or self._is_listed(word)


def _is_long(word: Word) -> bool:
    """Shorter ones that no dictionary has are mostly symbols."""
    return len(word.text) > _SHORT_KEY


def _goes_on(before: Word, gap: str) -> bool:
    """A full stop ends a name, unless the word before it may be an abbreviation."""
    is_abbreviation = gap.startswith(".") and len(before.text) <= _ABBREVIATED
    return bool(_PAUSE.fullmatch(gap)) and ("." not in gap or is_abbreviation)


def _is_initial(token: _Token, gap: str) -> bool:
    return len(token.word.text) == 1 and gap.strip() == "."


def _span(
    text: str, run: Sequence[_Token], inner: range, core: tuple[Word, ...], legal: Container[int]
) -> NameSpan:
    """Take in the legal forms on both sides, and a leading `al` or `bin`."""
    start, stop = inner.start, inner.stop
    while start and not run[start].paused and _leads(run[start - 1].word, start - 1 in legal):
        start -= 1
    while stop in legal and (run[stop].word.capital or not run[stop].word.ordinary):
        stop += 1
    touching = [run[start - 1]] if start and not run[start].paused else []
    touching = [token for token in touching if not text.endswith("'s", 0, token.end)]
    touching += [token for token in run[stop : stop + 1] if not token.paused]
    end = run[stop - 1].end
    return NameSpan(
        run[start].start,
        end - 2 * text.endswith("'s", 0, end),
        core,
        any(at in legal for at in range(start, stop)),
        any(run[at].paused and at not in legal for at in inner[1:]),
        tuple(word for word, *_ in touching if word.capital and not word.linking),
    )


def _leads(word: Word, is_legal: bool) -> bool:
    if word.linking:
        return word.text in _LEADING or (word.capital and word.text in _PARTICLES)
    return is_legal and word.capital
