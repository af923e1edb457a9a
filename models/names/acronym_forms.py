"""Which names may be acronyms, and which may be what an acronym stands for."""

from collections.abc import Sequence
from typing import NamedTuple

from .acronym_search import MAX_SHORT_LETTERS
from .layout import CORE, LEGAL
from .parsing import Name
from .vocabulary import COMMON_WORDS

_MOST_SHORT_WORDS = 3
_MOST_LONG_LETTERS = 250
_PART_LETTERS = range(3, 7)


class ShortForm(NamedTuple):
    """The letters of some of a name's words, and how many of its core words that leaves out."""

    letters: str
    words: Sequence[int]
    left_out: int


def short_forms(name: Name) -> list[ShortForm]:
    """Read the name without its legal form as an acronym, and its one odd word too."""
    if name.is_person:
        return []
    forms: list[ShortForm] = []
    kept = [at for at, word in enumerate(name.words) if word.role != LEGAL]
    texts = [name.words[at].text for at in kept]
    letters = "".join(texts)
    fits = 2 <= len(letters) <= MAX_SHORT_LETTERS and not letters.isdigit()
    if fits and sum(len(text) > 1 for text in texts) <= _MOST_SHORT_WORDS:
        forms.append(ShortForm(letters, kept, 0))
    core = [at for at in kept if name.words[at].role == CORE]
    if 1 < len(core) <= _MOST_SHORT_WORDS + 1:
        odd = [at for at in core if name.words[at].text not in COMMON_WORDS]
        if len(odd) == 1 and len(text := name.words[odd[0]].text) in _PART_LETTERS:
            forms.append(ShortForm(text, odd, len(core) - 1))
    return forms


def is_long_form(name: Name) -> bool:
    """Say whether an acronym could be made of this name."""
    return not name.is_person and len(name.words) > 1 and len(name.text) <= _MOST_LONG_LETTERS


def long_wordings(name: Name) -> list[list[int]]:
    """Return the words that CLSL reads: without the legal forms, and with them if there are any."""
    bare = [at for at, word in enumerate(name.words) if word.role != LEGAL]
    return [bare] if len(bare) == len(name.words) else [bare, list(range(len(name.words)))]


def long_texts(name: Name) -> list[str]:
    """Spell out `long_wordings`."""
    return [" ".join([name.words[at].text for at in kept]) for kept in long_wordings(name)]


def is_bare_acronym(name: Name) -> bool:
    """Say by its shape whether a name is an acronym and nothing more."""
    if name.is_person or name.forms:
        return False
    texts = [word.text for word in name.words]
    if len(texts) > 1 and any(len(text) > 1 for text in texts):
        return False
    letters = "".join(texts)
    vowels = sum(map(letters.count, "AEIOUY"))
    return len(letters) <= 5 or (len(letters) <= 8 and 4 * vowels < len(letters))
