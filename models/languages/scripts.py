"""Tell a text's script, and reduce a word to the letters that the learned tables know."""

import re
import unicodedata
from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

from ..text.word_lists import read_words
from .folders import LEARNED, WRITTEN, read_rows

LATIN = "latin"
ALPHABETS = (LATIN, "cyrillic", "greek", "armenian", "georgian")
"""Scripts whose letters say much the same as their Latin counterparts."""
UNSPACED = ("han", "kana", "hangul", "thai")
"""Scripts in which an organisation's name is written without spaces."""
INDIC = frozenset(
    {"devanagari", "bengali", "gurmukhi", "gujarati", "oriya"}
    | {"tamil", "telugu", "kannada", "malayalam"}
)

_SCRIPTS = {"CJK": "han", "IDEOGRAPHIC": "han", "HIRAGANA": "kana", "KATAKANA": "kana"}
_ARABIC = str.maketrans("أإآٱکڪیىﻯېےۍئؤةہۀھۃٹڈڑںګډړټڼ", "ااااككيييييييوهههههتدرنگدرتن", "ـء")
_KATAKANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}
# The blocks of these scripts run parallel, but for a few letters.
_DEVANAGARI = {code: 0x900 + code % 0x80 for code in range(0x980, 0xD80)} | str.maketrans(
    {"ৎ": "त्", "ৰ": "र", "ੰ": "ं", "ൻ": "न्", "ർ": "र्", "ൽ": "ल्", "ൾ": "ल्", "ൺ": "ण्"}
)
_BARE_CONSONANT = re.compile("([क-ह]़?+)(?![ा-्])")
_UNPRONOUNCED = re.compile('[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\u200b-\u200f"״]')
_GERESH = re.compile("[׳’`´]")


class Character(NamedTuple):
    """A Han character's simplified form, and its readings in each language."""

    simplified: str
    mandarin: str
    cantonese: str
    korean: str
    japanese: str


@cache
def characters() -> dict[str, Character]:
    """Return the Han characters in common use."""
    return {row[0]: Character._make(row[1:]) for row in read_rows(LEARNED / "characters.tsv")}


@cache
def _simplified() -> dict[int, str]:
    table = {ord(one): known.simplified for one, known in characters().items() if known.simplified}
    return table | {ord(one): other for one, other in read_words(WRITTEN / "japanese_forms.txt")}


@lru_cache(maxsize=65_536)
def script_of_letter(character: str) -> str:
    """Return a letter's script in lower case, or nothing if it is no letter."""
    if not character.isalpha():
        return ""
    name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "")
    first = re.split("[ -]", name)[0]
    return "" if first == "MODIFIER" else _SCRIPTS.get(first, first.lower())


def script_of(text: str) -> str:
    """Return the commonest script besides Latin. Han beside kana counts as kana."""
    if text.isascii():
        return LATIN
    counts = Counter(map(script_of_letter, text))
    del counts[""], counts[LATIN]
    script = max(counts, key=counts.__getitem__, default=LATIN)
    return "kana" if script == "han" and "kana" in counts else script


def is_mostly_latin(text: str) -> bool:
    """Say whether other scripts give no more than a look-alike letter or a legal form."""
    if text.isascii():
        return True
    scripts = [script for script in map(script_of_letter, text) if script]
    return 3 * scripts.count(LATIN) >= 2 * len(scripts)


def plain_letters(word: str, script: str) -> str:
    """Drop the differences of form: case, vowel points, and regional or older letters."""
    word = unicodedata.normalize("NFKC", word).lower()
    if script in ("han", "kana"):
        return word.translate(_simplified())
    if script == "greek":
        word = unicodedata.normalize("NFD", word).replace("ς", "σ")
    word = _UNPRONOUNCED.sub("", word)
    return word.translate(_ARABIC) if script == "arabic" else _GERESH.sub("'", word)


def sounded_letters(word: str, script: str) -> str:
    """Spell a word as its model reads it: Hangul in jamo, and Indic scripts with every vowel."""
    word = plain_letters(word, script)
    if script in INDIC:
        return _BARE_CONSONANT.sub(r"\1ə", word.translate(_DEVANAGARI)).replace("्", "")
    if script == "hangul":
        return unicodedata.normalize("NFD", word)
    return word.translate(_KATAKANA)


def model_of(script: str) -> str:
    """Name the spelling model for a script. Tamil has one letter for K, G and H, so its own."""
    return "indic" if script in INDIC and script != "tamil" else script
