"""Fold text to the characters that alignment compares, remembering where each came from."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii


class Folded(NamedTuple):
    """Upper-case text without diacritics; `origins[i]` is the offset that gave `text[i]`."""

    text: str
    origins: Sequence[int]


@lru_cache(maxsize=65_536)
def fold_character(character: str) -> str:
    """Fold one code point: to nothing (a mark), one character, or several (`ß`, `ﬁ`)."""
    kind = unicodedata.category(character)
    if kind in ("Mn", "Me", "Cf"):
        return ""
    if not character.isalnum():
        plain = anyascii(character)
        if len(plain) == 1 and not plain.isalnum():
            return plain
        return character if kind == "Mc" else " "
    name = unicodedata.name(character, "")
    if name.startswith("HANGUL"):
        return character
    parts = unicodedata.normalize("NFKD", character).upper()
    bare = "".join(part for part in parts if not unicodedata.combining(part))
    # Ø, Ł and Æ have no decomposition, yet an acronym writes them as plain letters.
    if name.startswith("LATIN"):
        return "".join(filter(str.isalnum, anyascii(bare).upper())) or bare
    return bare


def fold(text: str) -> Folded:
    """Ignore case and diacritics, keeping the script."""
    if text.isascii():
        return Folded(text.upper(), range(len(text)))
    pieces = [fold_character(character) for character in text]
    origins = [offset for offset, piece in enumerate(pieces) for _ in piece]
    return Folded("".join(pieces), origins)


def is_significant(character: str) -> bool:
    """Say whether a short form's character gets a position: letters, digits and `&` do."""
    return character.isalnum() or character == "&"


def romanise(folded: Folded) -> Folded:
    """Spell folded text in Latin letters; one letter may become several, or none."""
    pieces = [anyascii(character).upper() for character in folded.text]
    # Hard and soft signs come out as apostrophes, which would split their word.
    pieces = [
        piece.replace("'", "") if character.isalpha() else piece
        for character, piece in zip(folded.text, pieces, strict=True)
    ]
    origins = [origin for origin, piece in zip(folded.origins, pieces, strict=True) for _ in piece]
    return Folded("".join(pieces), origins)
