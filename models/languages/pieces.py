"""A name as stretches of its text, each with the Latin words that it may be written as."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from msgspec import Struct

from ..text.words import Token, composed, split_words
from .scripts import LATIN, plain_letters, script_of, script_of_letter
from .transliteration import Spellings, ranked, transliterate

_MOST_COST = 7.0
_MOST_LEARNED = 16
_LETTER_BY_LETTER = 2.0
_ARTICLE = "ال"
_ASCII_RUN = re.compile(r"[A-Za-z0-9]+(?:[.'][A-Za-z0-9]+)*")


class Piece(Struct, frozen=True, gc=False):
    """One word of a rendering. Several may share their code-point offsets."""

    start: int
    end: int
    spellings: Spellings
    is_syllabic: bool = False
    """All its usual spellings are known, so one that is merely similar is another word."""
    is_optional: bool = False


class Run(Struct, frozen=True, gc=False):
    """Letters of one script with nothing between them, and each one's offset and then the end."""

    script: str
    letters: str
    offsets: Sequence[int]

    def span(self, first: int = 0, stop: int | None = None) -> tuple[int, int]:
        """Return where some of its letters stand."""
        return self.offsets[first], self.offsets[-1 if stop is None else stop]


def runs_of(text: str, tokens: Sequence[Token]) -> Iterator[Run]:
    """Join tokens that touch, and divide them where the script changes or at an `&`."""
    if text.isascii() and [one.span() for one in _ASCII_RUN.finditer(text)] == [
        token[1:] for token in tokens
    ]:
        yield from [Run(LATIN, text[start:end], range(start, end + 1)) for _, start, end in tokens]
        return
    inside = {at for _, start, end in tokens for at in range(start, end)}
    ampersands = {start for word, start, _ in tokens if word == "&"}
    marked: list[tuple[str, int, str]] = []
    script = ""
    end = max(inside) + 1
    while end < len(text) and unicodedata.combining(text[end]):
        end += 1
    text = text[:end]
    for offset, character in composed(text):
        own = LATIN if character.isdigit() else script_of_letter(character)
        is_mark = script and not own and not character.isascii() and not _ends_word(character)
        script = own or (script if offset in inside or is_mark else "")
        script = "" if offset in ampersands else script
        marked.append((script, offset, character))
    ends = [offset for _, offset, _ in marked[1:]] + [len(text)]
    for script, group in groupby(zip(marked, ends, strict=True), lambda pair: pair[0][0]):
        letters, own_ends = zip(*group, strict=True)
        word = "".join([letter for _, _, letter in letters])
        if script and romanised(word):
            yield Run(script, word, [*(offset for _, offset, _ in letters), own_ends[-1]])


def _ends_word(character: str) -> bool:
    return len(split_words(f"a{character}a")) > 1


def romanised(word: str) -> str:
    """Spell a word letter by letter."""
    if word.isascii() and word.isalnum():
        return word.upper()
    return "".join([text for text, _, _ in split_words(word) if text != "&"])


@lru_cache(maxsize=16_384)
def word_spellings(word: str) -> Spellings:
    """Return a word's learned spellings, and the one that goes letter by letter."""
    script = script_of(word)
    learned = [*transliterate(word, script).items()][:_MOST_LEARNED]
    # Cyrillic is mostly romanised by rule, and the model knows how it writes foreign words.
    cost = -1.0 if script == "cyrillic" else _LETTER_BY_LETTER if learned else 0.0
    found = [(romanised(word), cost), *(pair for pair in learned if pair[1] <= _MOST_COST)]
    return ranked((spelling, own - min(cost, 0)) for spelling, own in found)


def spelled(run: Run) -> list[Piece]:
    """Transliterate a word. An Arabic article may stand apart or be joined to it."""
    whole = word_spellings(run.letters)
    if plain_letters(run.letters[:2], run.script) == _ARTICLE and len(run.letters) > 4:
        both = ranked([*word_spellings(run.letters[2:]).items(), *[*whole.items()][:4]])
        return [Piece(*run.span(0, 2), {"AL": 0}), Piece(*run.span(2), both)]
    return [Piece(*run.span(), whole)]
