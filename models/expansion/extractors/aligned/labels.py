"""Brackets that number an item or point to one, and so define nothing."""

import re

from ...languages import Language

_NEARBY = 600
_ROMAN = re.compile(r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})", re.IGNORECASE)
_ROMAN_LABEL = re.compile(rf"\(({_ROMAN.pattern})\)", re.IGNORECASE)
_LETTER_LABEL = re.compile(r"\((?=(.)\))")
_SUBITEM = re.compile(rf"\w{{1,2}}[-.](?:{_ROMAN.pattern})|[A-Za-z]\.\d+")
_NUMBERED = re.compile(r"[A-Z]\d\d?")
_REFERENCE = re.compile(r"([^\W\d]+?)s?\.? (?:[A-Z]|[IVX]+|[A-Z]?[-.]?\d[\w.]*)")
_WORD_BEFORE = re.compile(r"(\w+?)s?\.? ?[(\[]\Z")
_ALSO_WORDS = ("iv", "vi")  # "intravenous (iv)"


def is_label(text: str, start: int, end: int, language: Language) -> bool:
    """Say whether a span is like `(iv)`, `(b)`, `(S-ii)` or `(Annex L)`."""
    label = text[start:end]
    if len(label) > 1 and label.isalpha() and label.strip("ivxIVX"):
        return False
    if len(label) > 3 and " " not in label and not label.isalpha():
        return bool(_SUBITEM.fullmatch(label))
    if _NUMBERED.fullmatch(label):  # "the condition (C1)"
        return _follows_numbered(text, start, language)
    if len(label) > 1 and not _ROMAN.fullmatch(label):
        reference = _REFERENCE.fullmatch(label)
        return bool(
            reference[1].lower() in language.numbered if reference else _SUBITEM.fullmatch(label)
        )
    if len(label) > 1 and label.islower() and label not in _ALSO_WORDS:
        return True
    if _follows_numbered(text, start, language) and (label.islower() or label in "AB"):
        return True
    nearby = text[max(0, start - _NEARBY) : end + _NEARBY]
    if _ROMAN.fullmatch(label):
        others = {other for other in _ROMAN_LABEL.findall(nearby) if other != label}
        return any(len(other) > 1 and other.islower() == label.islower() for other in others) or (
            len(label) > 1 and bool(others)
        )
    return _is_in_run(label, nearby)


def _follows_numbered(text: str, start: int, language: Language) -> bool:
    before = _WORD_BEFORE.search(text, max(0, start - 16), start)
    return bool(before) and not language.numbered.isdisjoint(
        (before[1].lower(), before[1].lower() + "s")
    )


def _is_in_run(letter: str, nearby: str) -> bool:
    """A list of letters has `(a)` and `(b)`, or any three that follow each other."""
    own = ord(letter)
    runs = [range(own - back, own - back + 3) for back in range(3)] if letter.isalpha() else []
    if letter in "abAB":
        runs.append(range(own - (letter in "bB"), own + (letter in "aA") + 1))
    present = set(map(ord, _LETTER_LABEL.findall(nearby)))
    return any(map(present.issuperset, runs))
