"""The word lists in `data/`, ready for look-up."""

import re
import tomllib
from pathlib import Path

from ...text.word_lists import read_groups, read_words
from .layout import NUMERALS

_DATA = Path(__file__).with_name("data")

STOP_WORDS = read_words(_DATA / "stop_words.txt")
PARTICLES = read_words(_DATA / "particles.txt")
TITLES = read_words(_DATA / "titles.txt")
COMMON_WORDS = read_words(_DATA / "common_words.txt")
COMMON_NAMES = read_words(_DATA / "common_names.txt")
ASIDES = read_words(_DATA / "asides.txt")
CUES: dict[str, str] = tomllib.loads((_DATA / "cues.toml").read_text("utf-8"))
NUMBER_KINDS: dict[str, str] = tomllib.loads((_DATA / "number_kinds.toml").read_text("utf-8"))
HONORIFICS = read_words(_DATA / "honorifics.txt")
RESPELLINGS = read_groups(_DATA / "respellings.txt")
ABBREVIATIONS = {
    short.upper(): long.upper() for short, long in read_groups(_DATA / "abbreviations.txt")
}
_SPELLED = {
    word.upper(): int(group[0])
    for group in read_groups(_DATA / "numbers.txt")
    for word in group[1:]
}
TENS = {word: ten for word, ten in _SPELLED.items() if ten in range(20, 100, 10) and len(word) > 2}
NUMBERS = _SPELLED | {
    tens + unit: ten + one
    for tens, ten in TENS.items()
    for unit, one in _SPELLED.items()
    if one < 10
}
LOOK_ALIKES = read_groups(_DATA / "look_alikes.txt")

SPELLING_RULES = read_groups(_DATA / "spelling.txt")
_RULES = [(one, sound) for patterns, sound in SPELLING_RULES for one in patterns.split("|")]
# An empty group tells which rule fits. Behind the letters, it lets `re` skip the others quickly.
_ANY_RULE = re.compile("|".join(f"{pattern}()" for pattern, _ in _RULES))
_DOUBLED = re.compile(r"([A-Z])(?=\1)")
_HAS_DOUBLE = re.compile(r"([A-Z])\1").search


def _respelled(found: re.Match[str]) -> str:
    return _RULES[(found.lastindex or 0) - 1][1]


def sound_of(word: str) -> str:
    """Respell a word so that its transliterations meet: MIKHAYLOV and MIHAJLOV are MIHAILOV."""
    sound = _ANY_RULE.sub(_respelled, word)
    return _DOUBLED.sub("", sound) if _HAS_DOUBLE(sound) else sound


EQUIVALENTS = {
    sound_of(word.upper()) if len(word) > 4 else word.upper(): number
    for number, group in enumerate(read_groups(_DATA / "equivalents.txt"), start=1)
    for word in group
}


def equivalence_group(word: str, sound: str) -> int:
    """Return the line of equivalents that a word is on, or 0. Short ones must be spelled alike."""
    number = int(word) if word.isdigit() else NUMBERS.get(word, NUMERALS)
    if number < NUMERALS:
        return NUMERALS + number
    return EQUIVALENTS.get(sound if len(word) > 4 else word, 0)
