"""Find legal forms ("Ltd", "S.A. de C.V.", "ООО") in names, however they are punctuated."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .memo import Memo
from .word_lists import read_groups
from .words import join_dotted, split_words

LEGAL_FORMS = read_groups(Path(__file__).with_name("data") / "legal_forms.txt")

# Words this long are recognised by their consonants, as their transliterations vary endlessly.
_LOOSE_LETTERS = 9
_UNSTABLE = re.compile(r"(?<!^)[AEIOUYJH]")
_REPEATS = re.compile(r"(.)(?=\1)")


class LegalForm(NamedTuple):
    """Words `first` up to `stop` of a name spell the form that the data file calls `label`."""

    first: int
    stop: int
    label: str


def _consonants(word: str) -> str:
    return _REPEATS.sub("", _UNSTABLE.sub("", word.replace("SHCH", "SCH")))


def _read() -> tuple[dict[str, str], dict[str, str]]:
    labels: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for group in LEGAL_FORMS:
        for form in group:
            words = [
                spellings.setdefault(_consonants(word), word)
                if len(word) >= _LOOSE_LETTERS
                else word
                for word, _, _ in split_words(form)
            ]
            labels.setdefault("".join(words), group[0].upper())
    return labels, spellings


_LABELS, _SPELLINGS = _read()
_BEGINNINGS = frozenset(form[:size] for form in _LABELS for size in range(1, len(form) + 1))


_STANDARD = Memo(lambda word: _SPELLINGS.get(_consonants(word), word))


def find_legal_forms(words: Sequence[str]) -> list[LegalForm]:
    """Return the longest forms, left to right, among words from `split_words`."""
    forms: list[LegalForm] = []
    standard = [word if len(word) < _LOOSE_LETTERS else _STANDARD[word] for word in words]
    if _BEGINNINGS.isdisjoint(standard):
        return forms
    reached = 0
    for first, joined in enumerate(standard):
        if first < reached or joined not in _BEGINNINGS:
            continue
        longest, stop = None, first + 1
        while joined in _BEGINNINGS:
            if joined in _LABELS:
                longest = LegalForm(first, stop, _LABELS[joined])
            if stop == len(words):
                break
            joined += standard[stop]
            stop += 1
        if longest:
            forms.append(longest)
            reached = longest.stop
    return forms


def legal_form_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each legal form, as code-point offsets."""
    tokens = join_dotted(text, split_words(text))
    forms = find_legal_forms([word for word, _, _ in tokens])
    return [(tokens[form.first][1], tokens[form.stop - 1][2]) for form in forms]
