"""A cheap, model-free alignment of a short form's letters with a run of words.

Scores are roughly log odds that the words are the long form rather than a chance neighbour.
"""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from ...text.folding import fold_character, is_significant
from ..languages import Language
from ..short_forms import singular

_WORD = re.compile(r"[^\W_]+|&")

# What a letter earns, by where it falls.
INITIAL = 2.0
SMALL_WORD_INITIAL = 1.0
MARKED = 1.8  # A capital or digit inside a word, or the letter after a digit.
ADJACENT = 0.7
INNER_CONSONANT = 0.0
INNER_VOWEL = -0.4
COMPOUND_BONUS = 0.4
HEADLESS = -2.0  # On top, when the word's initial is not used.
# What a letter costs when it falls nowhere.
MISSING_CAPITAL = -2.4
MISSING_SMALL = -1.6
MISSING_DIGIT = -1.0
# What a word costs when no letter falls in it.
SKIP_WORD = -1.8
SKIP_PIECE = -0.7  # A number, a single letter, or part of a hyphenated word.
SKIP_SMALL = -0.2
SKIP_COMMON = -3.0
_BEAM = 5.0


def flatten(text: str) -> str:
    """Fold case and accents, keeping every offset."""
    if text.isascii():
        return text.upper()
    return "".join([fold_character(character)[:1] or character for character in text])


@lru_cache(maxsize=64)
def _symbols(language: Language) -> dict[str, str]:
    """Map each word to the characters that can stand for it."""
    table: dict[str, str] = {}
    for symbol, words in language.symbols:
        for word in words.split(","):
            table[word.strip()] = table.get(word.strip(), "") + symbol
    return table


class Letters(NamedTuple):
    """The characters of a short form that get a position, and the cost of each finding none."""

    flat: str
    missing: tuple[float, ...]


@lru_cache(maxsize=16_384)
def letters_of(short: str) -> Letters:
    """Read a short form."""
    kept = [character for character in short if is_significant(character)]
    mixed = not short.islower()
    missing = [
        MISSING_DIGIT
        if not character.isalpha()
        else (MISSING_SMALL if mixed and character.islower() else MISSING_CAPITAL)
        for character in kept
    ]
    if singular(short) != short:
        missing[-1] = 0.0
    return Letters(flatten("".join(kept)), tuple(missing))


class Fit(NamedTuple):
    """An alignment. Positions index the text of the phrase."""

    score: float
    positions: tuple[int | None, ...]


class Phrase:
    """A stretch of text, split into words."""

    def __init__(self, text: str, language: Language) -> None:
        self.text, self.language, self.flat = text, language, flatten(text)
        spans = [word.span() for word in _WORD.finditer(text)]
        self.starts, self.ends = [start for start, _ in spans], [end for _, end in spans]
        self.words = [text[start:end].lower() for start, end in spans]
        self._skips = [0.0]
        small, common = language.small_words, language.common_words
        for word, (start, end) in zip(self.words, spans, strict=True):
            if word in small or word == "&":
                cost = SKIP_SMALL
            elif len(word) == 1 or word.isdigit() or "-" in text[max(0, start - 1) : end + 1]:
                cost = SKIP_PIECE
            else:
                cost = SKIP_COMMON if word in common else SKIP_WORD
            self._skips.append(self._skips[-1] + cost)

    def skipped(self, first: int, stop: int) -> float:
        """Return the cost of leaving out the words from `first` up to `stop`."""
        return self._skips[stop] - self._skips[first]

    def fits(self, letters: Letters, first: int) -> dict[int, Fit]:
        """Align from word `first` on. Return the best fit for each word that can be the last used."""
        # A state is the last position used; it holds its score, its word and the positions so far.
        start = self.starts[first]
        states: dict[int, tuple[float, int, tuple[int | None, ...]]] = {
            start - 1: (0, first - 1, ())
        }
        skips = self._skips
        for letter, missing in zip(letters.flat, letters.missing, strict=True):
            following = {
                at: (score + missing, word, (*used, None))
                for at, (score, word, used) in states.items()
            }
            for place, owner, gain, opens in self._places(letter, min(states) + 1):
                if missing == 0:
                    gain = 0.3 if place + 1 == self.ends[owner] else -1.0
                best = following[place][0] if place in following else -99.0
                for at, (score, word, used) in states.items():
                    if at >= place:
                        continue
                    if word != owner:
                        score += gain + skips[owner] - skips[word + 1] + (0 if opens else HEADLESS)
                    else:
                        score += max(gain, ADJACENT) if at + 1 == place else gain
                    if score > best:
                        best = score
                        following[place] = (score, owner, (*used, place))
            floor = max([state[0] for state in following.values()]) - _BEAM
            states = {at: state for at, state in following.items() if state[0] >= floor}
        fits: dict[int, Fit] = {}
        for score, word, used in states.values():
            if word >= first and (word not in fits or score > fits[word].score):
                fits[word] = Fit(score, used)
        return fits

    def _places(self, letter: str, start: int) -> list[tuple[int, int, float, bool]]:
        """Return each position of a letter, with its word, its gain and whether it may open it."""
        places: list[tuple[int, int, float, bool]] = []
        text, at = self.text, self.flat.find(letter, start)
        while at >= 0:
            owner = bisect_right(self.starts, at) - 1
            if at == self.starts[owner]:
                small = self.words[owner] in self.language.small_words and text[at].islower()
                places.append((at, owner, SMALL_WORD_INITIAL if small else INITIAL, True))
            elif letter.isdigit() or text[at - 1].isdigit() or text[at].isupper():
                shouted = text[at - 1].isupper() and self.ends[owner] - self.starts[owner] > 5
                places.append((at, owner, 0 if shouted else MARKED, not text[at - 1].isupper()))
            else:
                gain = INNER_VOWEL if letter in "AEIOU" else INNER_CONSONANT
                places.append((at, owner, gain + COMPOUND_BONUS * self.language.compounds, False))
            at = self.flat.find(letter, at + 1)
        if not letter.isalpha() or letter == "X":
            symbols = _symbols(self.language)
            for owner, word in enumerate(self.words):
                if letter in symbols.get(word, "") and self.starts[owner] >= start:
                    places.append((self.starts[owner], owner, INITIAL, True))
        return places

    def whole_fit(self, letters: Letters) -> Fit | None:
        """Align with all the words."""
        fits = self.fits(letters, 0) if self.words else {}
        whole = [
            Fit(fit.score + self.skipped(last + 1, len(self.words)), fit.positions)
            for last, fit in fits.items()
        ]
        return max(whole, key=lambda fit: fit.score, default=None)


@lru_cache(maxsize=16_384)
def fit_of(short: str, long: str, language: Language) -> Fit | None:
    """Align a short form with the whole of a long form; None if they share no letter."""
    return Phrase(long, language).whole_fit(letters_of(short))
