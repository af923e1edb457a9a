"""Which names may be acronyms, and which may be what an acronym stands for."""

from collections.abc import Sequence

from msgspec import Struct

from ...alignment.clsl import Clsl
from ..parsing.layout import CORE, LEGAL, MAX_SHORT_LETTERS, pack_short_form
from ..parsing.names import Name
from ..parsing.vocabulary import COMMON_WORDS
from ..parsing.weights import ACRONYMS

LETTER_BITS = {letter: 1 << at for at, letter in enumerate("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")}
HAS_ACRONYMS = ("organization", None)
"""The types of entry that may go by an acronym."""
_MOST_SHORT_WORDS = 3
_MOST_LONG_LETTERS = 250
_LEAST_CLIPPED = 5
_PART_LETTERS = range(3, 7)


class ShortForm(Struct, frozen=True, gc=False):
    """The letters of some of a name's words. A part leaves some core words out."""

    letters: str
    words: Sequence[int]
    is_part: bool
    has_legal_form: bool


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
        forms.append(ShortForm(letters, kept, False, bool(name.forms)))
    core = [at for at in kept if name.words[at].role == CORE]
    if 1 < len(core) <= _MOST_SHORT_WORDS + 1:
        odd = [at for at in core if name.words[at].text not in COMMON_WORDS]
        if len(odd) == 1 and len(text := name.words[odd[0]].text) in _PART_LETTERS:
            forms.append(ShortForm(text, odd, True, bool(name.forms)))
    return forms


def pack_short(form: ShortForm, countries: int, clsl: Clsl) -> bytes:
    """Lay a short form out as `layout.SHORT`, with the best odds that it can bring to a pair."""
    letters = form.letters
    odds = (
        ACRONYMS.same_legal_form * form.has_legal_form
        - clsl.model.chance.log_probability(letters, ACRONYMS.random_spelling)
        - ACRONYMS.part_of_name * form.is_part
        - ACRONYMS.per_letter_past_four * max(0, len(letters) - 4)
    )
    bits = sum(map(LETTER_BITS.__getitem__, set(letters)))
    return pack_short_form(countries, bits, odds, len(letters), letters.encode())


def is_long_form(name: Name) -> bool:
    """Say whether an acronym could be made of this name."""
    return not name.is_person and len(name.words) > 1 and len(name.text) <= _MOST_LONG_LETTERS


def repeats_word(form: ShortForm, short: Name, long: Name) -> bool:
    """A shared word, or most of one, is no chance of letters; matching by words gives its due."""
    texts = {short.words[at].text for at in form.words}
    stem = form.letters[:-1] if len(form.letters) >= _LEAST_CLIPPED else " "
    return any(
        word.role == CORE
        and len(word.text) > 2
        and (word.text in texts or word.text.startswith(stem))
        for word in long.words
    )


def core_letters(name: Name) -> int:
    """Count a name's letters without its legal form."""
    return sum([len(word.text) for word in name.words if word.role != LEGAL])


def may_explain(form: ShortForm, short: Name, long: Name) -> bool:
    """Say whether one name of an entry could spell out another. Most names give two letters."""
    size = len(form.letters)
    return size > 2 and core_letters(long) > 2 * size and not repeats_word(form, short, long)


def first_word_read(name: Name) -> int:
    """CLSL reads all of a long form but a legal form of several words that opens it."""
    opening = next(at for at, word in enumerate(name.words) if word.role != LEGAL)
    return opening if opening > 1 else 0


def long_text(name: Name) -> str:
    """Return a long form as CLSL reads it."""
    return " ".join([word.text for word in name.words[first_word_read(name) :]])


def has_proper_legal_form(name: Name) -> bool:
    """COMPANY and CORP are none: acronyms take them in as they do any word."""
    return any(word.role == LEGAL and not word.text.startswith("CO") for word in name.words)


def is_bare_acronym(name: Name) -> bool:
    """Say by its shape whether a name is an acronym and nothing more."""
    if name.forms:
        return False
    letters = "".join([word.text for word in name.words])
    if 1 < len(name.words) < len(letters) or not letters.isalpha():
        return False
    vowels = sum(map(letters.count, "AEIOUY"))
    return len(letters) <= 5 or (len(letters) <= 8 and 4 * vowels < len(letters))
