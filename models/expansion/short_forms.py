"""What a short form looks like, and which spellings are one short form."""

import re
from collections.abc import Iterable

from ..text.folding import fold

_NOT_IN_KEY = re.compile(r"[^\w&+#/]|_")
_VOWELLESS = re.compile("[b-df-hj-np-tv-xz]+", re.IGNORECASE)
_ROMAN = re.compile("M{0,3}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")


def singular(short: str) -> str:
    """Drop a plural ending: `NGOs` and `NGO's` give `NGO`, while `AIDS` and `Cas` stay."""
    if short[-1:] != "s":
        return short
    stem = short[:-2] if short.endswith("'s") else short.removesuffix("s")
    return stem if len(stem) > 1 and (stem[-1].isupper() or stem[-1].isdigit()) else short


def short_key(short: str) -> str:
    """Return what the index files a short form under: `u.s.`, `US` and `USs` share a key."""
    if short.isascii() and short.isalnum():
        return singular(short).upper()
    return _NOT_IN_KEY.sub("", fold(singular(short.strip())).text)


def looks_like_acronym(word: str) -> bool:
    """Say whether typography alone marks a word: a capital that does not merely begin it."""
    if len(word) < 2 or word.islower():
        return False
    if word[1].isupper() or any(map(str.isupper, word[2:])):
        return True
    return word[0].isupper() and any(map(str.isdigit, word))


def wordlike(shorts: Iterable[str]) -> set[str]:
    """Return the short forms that pass for ordinary words, such as `Tat` and `ppb`."""
    return {short for short in shorts if len(short) > 1 and not looks_like_acronym(short)}


def is_vowelless(word: str) -> bool:
    """Say whether a word such as `Pcd` or `nfs` can only be an abbreviation."""
    return 2 < len(word) < 6 and bool(_VOWELLESS.fullmatch(word))


def is_roman_numeral(word: str) -> bool:
    """Say whether a word can be read as a Roman numeral, as `XIV` and also `CD` can."""
    return bool(word and _ROMAN.fullmatch(word))
