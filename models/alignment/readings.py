"""Loose readings of a pair whose short form is not plainly a subsequence of its long form."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..text.folding import Folded, fold, is_significant, romanise
from ..text.legal_forms import legal_form_spans
from .letters import Letters, letters_of

# What each assumption costs, in log-odds.
COSTS = {
    "punctuation": 0.1,  # I.B.M.
    "symbol": 0.3,  # R&D, P2P, 3D
    "repeat": 0.5,  # W3C
    "transliteration": 0.5,  # MGU for Московский государственный университет
    "plural": 0.3,  # GPUs
    "legal-form": 0.5,  # PJSC ASZ
    "reordered": 2.5,  # UPA for Polytechnic University of Aguascalientes
    "capital-plural": 1.5,  # GPUS; any acronym that ends in S could be read so
    "unexplained": 2.0,  # The 4 of GPT4
}
SYMBOLS_FILE = Path(__file__).parent / "data" / "symbols.toml"
_SYMBOL = re.compile(r"[0-9]+|&")
_WORD = re.compile(r"[^\W_]+|&")
_REPEAT = re.compile(r"([^\W\d])([2-9])(?![0-9])|^([2-9])([^\W\d])")


class Assumption(NamedTuple):
    """A liberty taken, in words, and its cost."""

    text: str
    cost: float


class Reading(NamedTuple):
    """Letters to align with a long form, which CLSL scores as it stands.

    `stand_ins` puts, at offsets of the long form, another character for the letters to match.
    """

    letters: Letters
    long: Folded
    assumptions: tuple[Assumption, ...] = ()
    stand_ins: tuple[tuple[int, str, Assumption], ...] = ()

    @property
    def compared(self) -> str:
        """The long form as the letters see it."""
        characters = list(self.long.text)
        for offset, character, _ in self.stand_ins:
            characters[offset] = character
        return "".join(characters)

    def assuming(self, kind: str, text: str, letters: Letters | None = None) -> "Reading":
        """Add an assumption, and with it perhaps other letters."""
        return self._replace(
            letters=self.letters if letters is None else letters,
            assumptions=(*self.assumptions, Assumption(text, COSTS[kind])),
        )

    def assumed_by(self, path: list[int]) -> tuple[Assumption, ...]:
        """Return the assumptions that an alignment relies on."""
        used = [assumption for offset, _, assumption in self.stand_ins if offset in path]
        return (*self.assumptions, *dict.fromkeys(used))


@cache
def _symbol_words() -> dict[str, list[str]]:
    return tomllib.loads(SYMBOLS_FILE.read_text(encoding="utf-8"))


def plain_reading(short: str, long: str) -> Reading:
    """Read the pair as it is written, but for case, diacritics and punctuation."""
    reading = Reading(letters_of(short), fold(long))
    if "." in short:
        return reading.assuming("punctuation", "the dots of the short form are ignored")
    return reading


def loose_readings(short: str, long: str) -> list[Reading]:
    """Return every combination of liberties that could apply, the plain reading first."""
    readings = [plain_reading(short, long)]
    readings += _in_latin_letters(readings[0])
    readings += [new for old in readings for new in _without_short_legal_form(old, short)]
    readings += [new for old in readings for new in _without_long_legal_form(old, long)]
    readings += [new for old in readings for new in _singular(old, short)]
    readings += [new for old in readings for new in _with_symbols(old)]
    return [reading for reading in readings if reading.letters.text and reading.long.text.strip()]


def _keeping(letters: Letters, kept: list[int]) -> Letters:
    text = "".join(letters.text[k] for k in kept)
    return Letters(text, [letters.slots[k] for k in kept], letters.size)


def _in_latin_letters(reading: Reading) -> Iterator[Reading]:
    letters, long = reading.letters, reading.long
    if (letters.text + long.text).isascii() or set(letters.text) <= set(long.text):
        return
    latin = romanise(Folded(letters.text, letters.slots))
    spelt = Letters(latin.text, latin.origins, letters.size)
    spelt = _keeping(spelt, [k for k, letter in enumerate(spelt.text) if is_significant(letter)])
    text = "both forms are compared in Latin letters"
    yield reading.assuming("transliteration", text, spelt)._replace(long=romanise(long))


def _without_short_legal_form(reading: Reading, short: str) -> Iterator[Reading]:
    spans = legal_form_spans(short)
    offsets = [offset for offset, character in enumerate(short) if is_significant(character)]
    kept = [
        k
        for k, slot in enumerate(reading.letters.slots)
        if not any(start <= offsets[slot] < end for start, end in spans)
    ]
    if spans:
        text = "the legal form in the short form is left out"
        yield reading.assuming("legal-form", text, _keeping(reading.letters, kept))


def _without_long_legal_form(reading: Reading, long: str) -> Iterator[Reading]:
    legal = {offset for span in legal_form_spans(long) for offset in range(*span)}
    if not legal:
        return
    text, origins = reading.long
    kept = [k for k, origin in enumerate(origins) if origin not in legal]
    words = [k for k in kept if text[k].isalnum()]
    if words:
        kept = [k for k in kept if words[0] <= k <= words[-1]]
        rest = Folded("".join(text[k] for k in kept), [origins[k] for k in kept])
        said = "the legal form in the long form is left out"
        yield reading.assuming("legal-form", said)._replace(long=rest)


def has_plural_s(short: str) -> bool:
    """Say whether a small `s` follows capitals, as in `GPUs`."""
    return short.endswith("s") and short[:-1].rstrip("'’")[-1:].isupper()


def _singular(reading: Reading, short: str) -> Iterator[Reading]:
    letters = reading.letters
    if len(letters.text) > 2 and letters.text.endswith("S"):
        kind = "plural" if has_plural_s(short) else "capital-plural"
        rest = _keeping(letters, list(range(len(letters.text) - 1)))
        yield reading.assuming(kind, "the last s marks a plural", rest)


def _with_symbols(reading: Reading) -> Iterator[Reading]:
    stand_ins = tuple(_stand_ins(reading.letters.text, reading.long.text))
    letters = _one_letter_for_each_number(reading)
    spoken = reading._replace(letters=letters, stand_ins=stand_ins)
    if spoken.stand_ins:
        yield spoken
    if repeat := _REPEAT.search(letters.text):
        at, digit = (repeat.start(1), 2) if repeat[1] else (repeat.start(4), 3)
        order = [k for k in range(len(letters.text)) if k != repeat.start(digit)]
        order = sorted(order + [at] * (int(repeat[digit]) - 1))
        text = f"{repeat[0]} stands for {letters.text[at] * int(repeat[digit])}"
        yield spoken.assuming("repeat", text, _keeping(letters, order))
    compared = spoken.compared
    absent = [symbol for symbol in _SYMBOL.finditer(letters.text) if symbol[0] not in compared]
    kept = [k for k in range(len(letters.text)) if not any(k in range(*s.span()) for s in absent)]
    if absent and len(kept) > 1:
        text = f"the long form has nothing for {', '.join(symbol[0] for symbol in absent)}"
        yield spoken.assuming("unexplained", text, _keeping(letters, kept))


def _one_letter_for_each_number(reading: Reading) -> Letters:
    """The 20 of `G20` takes one word, so only its first digit is aligned."""
    text, words = reading.letters.text, set(_WORD.findall(reading.long.text))
    later_digits = {
        k
        for symbol in _SYMBOL.finditer(text)
        if words.intersection(_symbol_words().get(symbol[0], ()))
        for k in range(symbol.start() + 1, symbol.end())
    }
    return _keeping(reading.letters, [k for k in range(len(text)) if k not in later_digits])


def _stand_ins(letters: str, long: str) -> Iterator[tuple[int, str, Assumption]]:
    """Let a word answer to its symbol, or a symbol to its word's initial."""
    symbols, words_of = list(dict.fromkeys(_SYMBOL.findall(letters))), _symbol_words()
    for found in _WORD.finditer(long):
        word = found[0]
        symbol = next((s for s in symbols if word in words_of.get(s, ())), None)
        if symbol is not None:
            assumption = Assumption(f'{symbol} stands for "{word.lower()}"', COSTS["symbol"])
            yield found.start(), symbol[0], assumption
        elif word in words_of and word not in symbols:
            spoken = words_of[word][0]
            letter = spoken[0] if spoken[0] in letters or word != "&" else "N"
            if letter in letters:
                text = f'{letter} stands for {word}, read as "{spoken.lower()}"'
                yield found.start(), letter, Assumption(text, COSTS["symbol"])
