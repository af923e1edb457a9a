"""Read initials, customary abbreviations, Roman numerals, honorifics and national letters."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...text.legal_forms import LegalForm
from ...text.words import Token
from .vocabulary import ABBREVIATIONS, HONORIFICS, RESPELLINGS

_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_TENS = ("", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC")
ROMAN_NUMERALS = {
    tens + units: str(10 * ten + unit)
    for ten, tens in enumerate(_TENS)
    for unit, units in enumerate(_UNITS)
    if tens + units not in ("", "L", "LI")
}
_ALSO_WORDS = frozenset(("I", "V", "X", "VI", "XI", "XL", "XC", "LV", "LX", "LIV", "LIX"))
# One letter of Cyrillic, and so one initial.
_DIGRAPHS = frozenset(("YU", "YA", "YE", "YO", "ZH", "KH", "SH", "CH", "TS", "SHCH"))
SHORTENED = _DIGRAPHS | {*ABBREVIATIONS}
_RESPELLINGS = [
    (frozenset(signs), {ord(swap[0]): swap[1:] for swap in swaps}) for signs, *swaps in RESPELLINGS
]
_DIN = re.compile("(.{3,})([AEIOU]DD(?:INE?|EEN))")
# The names behind these initials are spelled Evgeny and Yevgeny, Yuri and Iurii.
_SOFT_INITIALS = ((re.compile(r"\b[ЕЁ]\b"), "Й"), (re.compile(r"\b[ЮЯ](?=\.)"), "И"))
_HONORIFIC = re.compile(f"(?<=..)(?:{'|'.join(sorted(HONORIFICS))})\\s*$")


def personal_words(text: str, tokens: Sequence[Token]) -> list[str]:
    """Return the words to compare: Maria for `Ma.`, and Y for `Yu.` or `Ю`."""
    words = [word for word, _, _ in tokens]
    if SHORTENED.isdisjoint(words):
        return words
    for at, (word, start, end) in enumerate(tokens):
        if word in _DIGRAPHS:
            if text.startswith(".", end) or (
                "\u0400" <= text[start:end] <= "\u04ff" and end == start + 1
            ):
                words[at] = word[0]
        elif word in ABBREVIATIONS and at < len(tokens) - 1:
            is_marked = text.startswith(".", end) or text[end - 1] == "ª"
            if is_marked or (word == "MD" and not at):
                words[at] = ABBREVIATIONS[word]
    return words


def numerals(words: Sequence[str], forms: Sequence[LegalForm]) -> Iterator[tuple[int, str]]:
    """Yield each Roman numeral's place and digits. One that is also a word must come last."""
    if not ROMAN_NUMERALS.keys().isdisjoint(words):
        legal = {at for form in forms for at in range(form.first, form.stop)}
        places = [at for at in range(len(words)) if at not in legal]
        for before, at in pairwise(places):
            is_last = (at == places[-1] or at + 1 in legal) and len(words[before]) > 1
            if words[at] in ROMAN_NUMERALS and (is_last or words[at] not in _ALSO_WORDS):
                yield at, ROMAN_NUMERALS[words[at]]


def other_spellings(text: str) -> list[str]:
    """Return other ways to read a text, with the same offsets as far as they go."""
    spellings = [
        text.translate(table) for signs, table in _RESPELLINGS if not signs.isdisjoint(text)
    ]
    spellings += [soft.sub(letter, text) for soft, letter in _SOFT_INITIALS if soft.search(text)]
    if honorific := _HONORIFIC.search(text):
        spellings.append(text[: honorific.start()])
    return spellings


def with_din_apart(tokens: list[Token]) -> list[Token]:
    """Read Noureddine as Nour ad Din. Return nothing if no word ends so."""
    for word, _, _ in tokens:
        if "DD" in word and _DIN.fullmatch(word):
            break
    else:
        return []
    apart: list[Token] = []
    for word, start, end in tokens:
        if (found := _DIN.fullmatch(word)) and end - start > len(found[2]):
            middle = end - len(found[2])
            apart += [(found[1], start, middle), ("DIN", middle, end)]
        else:
            apart.append((word, start, end))
    return apart
