"""Split a name into upper-case ASCII words that remember where they stood."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

Token = tuple[str, int, int]
"""A word, and its start and end as code-point offsets into the original text."""

_APOSTROPHES = "'`´‘’ʹʻʼʽʾʿˈ′"
# Arabic and Hebrew letters that anyascii drops, although a Latin spelling has a vowel there.
_VOWEL_CARRIERS = "اأإآٱعאע"
_ARABIC_ARTICLE = "ال"
_ASCII_WORD = re.compile(r"[A-Z0-9]+(?:['`]+[A-Z0-9]+)*|&")
_SYLLABLE_SCRIPTS = ("CJK", "HANGUL SYLLABLE")
# Stand-ins for "this character ends a word" and "this character is a word by itself".
_BREAK, _ALONE = " ", "\n"


@lru_cache(maxsize=65_536)
def _romanise(character: str) -> str:
    kind = unicodedata.category(character)
    name = unicodedata.name(character, "")
    invisible = kind == "Cf" or "FILLER" in name or (kind == "Cc" and not character.isspace())
    if invisible or character in _APOSTROPHES:
        return ""
    plain = "A" if character in _VOWEL_CARRIERS else anyascii(character).upper()
    if plain == "&":
        return _ALONE + plain
    if kind[0] not in "LNM" and "LATIN" not in name:
        return _BREAK
    letters = "".join(filter(str.isalnum, plain))
    return _ALONE + letters if letters and name.startswith(_SYLLABLE_SCRIPTS) else letters


def split_words(text: str) -> list[Token]:
    """Transliterate and split. Apostrophes, marks and invisible characters do not end a word."""
    if text.isascii() and text.isprintable():
        return _split_ascii(text.upper())
    tokens: list[Token] = []
    word, start, end = "", 0, 0
    for offset, character in composed(text):
        piece = _romanise(character)
        if piece.startswith((_BREAK, _ALONE)):
            if word:
                tokens.append((word, start, end))
            if piece != _BREAK:
                tokens.append((piece[1:], offset, offset + 1))
            word = ""
        elif piece:
            start = start if word else offset
            word, end = word + piece, offset + 1
        elif word and character.isalpha():
            end = offset + 1
    if word:
        tokens.append((word, start, end))
    if _ARABIC_ARTICLE in text:
        return [part for token in tokens for part in _without_article(text, token)]
    return tokens


def _split_ascii(upper: str) -> list[Token]:
    tokens: list[Token] = []
    end = 0
    for word in upper.split() if upper.replace(" ", "").isalnum() else _ASCII_WORD.findall(upper):
        start = upper.find(word, end)
        end = start + len(word)
        tokens.append((word, start, end))
    if "'" in upper or "`" in upper:
        return [(word.replace("'", "").replace("`", ""), a, b) for word, a, b in tokens]
    return tokens


def _without_article(text: str, token: Token) -> list[Token]:
    """Arabic joins its article to the word, where Latin spellings mostly set it apart."""
    word, start, end = token
    if text.startswith(_ARABIC_ARTICLE, start) and min(len(word), end - start) > 4:
        return [(word[:2], start, start + 2), (word[2:], start + 2, end)]
    return [token]


def join_dotted(text: str, tokens: list[Token]) -> list[Token]:
    """Make one word of the letters in `U.S.A.` or `S/A`."""
    if "." not in text and "/" not in text:
        return tokens
    joined: list[Token] = []
    letter_end = -2
    for word, start, end in tokens:
        is_letter = end - start == 1 and word.isalpha()
        if is_letter and start == letter_end + 1 and text[letter_end] in "./":
            joined[-1] = (joined[-1][0] + word, joined[-1][1], end)
        else:
            joined.append((word, start, end))
        letter_end = end if is_letter else -2
    return joined


def letter_offsets(text: str, token: Token) -> list[int]:
    """Return, for each letter of a word, the offset of the character that it came from."""
    word, start, end = token
    if end - start == len(word) and text.isascii():
        return list(range(start, end))
    offsets = [
        start + offset
        for offset, character in composed(text[start:end])
        for _ in _romanise(character).strip()
    ]
    return (offsets + [end - 1] * len(word))[: len(word)]


def composed(text: str) -> list[tuple[int, str]]:
    """Pair characters with offsets, so that `й` reads the same whether it is one point or two."""
    if unicodedata.is_normalized("NFC", text):
        return list(enumerate(text))
    characters: list[tuple[int, str]] = []
    for offset, character in enumerate(text):
        joined = unicodedata.normalize("NFC", characters[-1][1] + character) if characters else ""
        if len(joined) == 1:
            characters[-1] = (characters[-1][0], joined)
        else:
            characters.append((offset, character))
    return characters
