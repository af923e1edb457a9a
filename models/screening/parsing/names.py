"""Read a name as words with roles: the core, linking words and legal forms."""

import re
import zlib
from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from ...languages.frequencies import world_weights
from ...languages.scripts import LATIN, script_of
from ...text.excerpts import Excerpt
from ...text.legal_forms import LegalForm, find_legal_forms
from ...text.memo import Memo
from ...text.words import Token, join_dotted, split_words
from .layout import CORE, LEGAL, LINKING, MAX_LETTERS, MAX_WORDS, pack_word
from .look_alikes import other_appearances
from .short_words import (
    ROMAN_NUMERALS,
    SHORTENED,
    numerals,
    other_spellings,
    personal_words,
    with_din_apart,
)
from .sounds import consonant_bits
from .vocabulary import (
    COMMON_NAMES,
    COMMON_WORDS,
    NUMBERS,
    PARTICLES,
    STOP_WORDS,
    TENS,
    TITLES,
    equivalence_group,
    sound_of,
)
from .weights import RARITY

PERSON_LINKING = PARTICLES | TITLES
# A son's number counts for little, but the name may as well be a ship's or a fund's.
_LINKING_IF_UNTYPED = PERSON_LINKING - {*NUMBERS, "2ND", "3RD", "4TH"}
_SPECIAL_IN_PERSONS = PERSON_LINKING | SHORTENED | {"Y"}
_NUMBER_WORDS = frozenset((*TENS, *ROMAN_NUMERALS))
_LEADING_FORMS = frozenset(["CO", "CORP", "INC", "LTD", "LLC", "JSC", "OJSC", "PJSC", "CJSC", "PT"])
_ORDINAL = re.compile(r"(\d+)(?:ST|ND|RD|TH)")
_NOT_DIGITS = re.compile(r"\D+")
_VOWELS = re.compile("[AEIOU]+")
_VOWELS_AS_A = bytes.maketrans(b"EIOU", b"AAAA")
_DIGITS_AS_LETTERS = str.maketrans("01345789", "OIEASTBG")
_VOWELLESS_SCRIPT = re.compile("[\u0590-\u06ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Word(Struct, frozen=True, gc=False):
    """Words with one `stem` count as the same word when rarity is measured."""

    text: str
    role: int
    stem: int
    packed: bytes


class Name(Struct, frozen=True, gc=False):
    """One reading of a name. A person's words have the given names first."""

    text: str
    is_person: bool
    words: list[Word]
    tokens: Sequence[Token]
    family: int
    """Mask of the words that are probably the surname."""
    forms: tuple[str, ...]
    """Labels of the legal forms."""
    keys: tuple[str, ...]
    """Two names that share a key are exactly the same name."""
    hollow: bool
    """Nothing but legal forms, titles and linking words."""
    shortened: bool
    """Some words were too many to compare."""
    script: str
    has_twin: bool = False
    """The type is unknown, so the name is also read as a person's, or as an organisation's."""
    excerpt: Excerpt | None = None
    """Where `text` stands in the field, unless it is the field as given."""
    part: str = ""
    """Its `PartKind`, if the field holds more than this name."""
    divided: bool = False
    """It is a whole field, and clearly not just one name, so no acronym stands for it."""
    is_rendered: bool = False
    """Its words are transliterations or translations, so the text lacks their letters."""
    is_syllabic: bool = False
    spellings: Sequence[list[Word]] = ()
    """Further rows like `words`. Each word may be spelled as in any of them."""


def make_word(text: str, role: int = CORE) -> Word:
    """Return all that comparison needs to know about an upper-case ASCII word."""
    return _WORDS[role][text]


def _new_word(role: int, vowelless: bool, text: str) -> Word:
    text, number = text[:MAX_LETTERS], 0
    letters = text
    if not text.isalpha() and text != "&":
        digits = _NOT_DIGITS.sub("", text)
        if len(text) >= 4 and 3 * len(digits) <= len(text) and not text[-1].isdigit():
            letters = text.translate(_DIGITS_AS_LETTERS)
        else:
            number = zlib.crc32(digits.lstrip("0").encode()) >> 4 | 1
    if vowelless:
        letters = letters[0] + letters[1:].replace("W", "U")
    sound = sound_of(letters)[:MAX_LETTERS]
    group = equivalence_group(text, sound)
    stem = group or zlib.crc32(_with_one_vowel(sound.encode())) >> 1
    packed = pack_word(
        _most_weight(text, role), stem, consonant_bits(sound), number, group, role, vowelless,
        len(text), len(sound), text.encode(), sound.encode(),
    )  # fmt: skip
    return Word(text, role, stem, packed)


_WORDS, _VOWELLESS_WORDS = (
    {role: Memo(partial(_new_word, role, vowelless)) for role in (CORE, LINKING, LEGAL)}
    for vowelless in (False, True)
)


def _with_one_vowel(sound: bytes) -> bytes:
    """Write each run of vowels as A."""
    sound = sound.translate(_VOWELS_AS_A)
    while b"AA" in sound:
        sound = sound.replace(b"AA", b"A")
    return sound


def _most_weight(text: str, role: int) -> float:
    """Return what a word weighs if the list itself seldom has it."""
    if role != CORE:
        return RARITY.linking_word
    if text in COMMON_WORDS:
        return RARITY.common_word
    most = RARITY.common_name if text in COMMON_NAMES else RARITY.rarest
    if (in_world := world_weights().get(text, most)) < most:
        most = max(in_world, RARITY.common_word)
    return min(most, RARITY.per_letter * len(text))


def read_name(text: str, party_type: str | None) -> list[Name]:
    """Return each way to read a name: by type if that is unknown, and past look-alike letters."""
    readings: list[Name] = []
    wordings = [split_words(text)]
    if not text.isascii():
        wordings += map(split_words, (*other_appearances(text), *other_spellings(text)))
    if apart := with_din_apart(wordings[0]):
        wordings.append(apart)
    for tokens in wordings:
        if not tokens:
            continue
        if party_type == "person":
            readings.append(as_person(text, tokens))
            continue
        organization = as_organization(text, join_dotted(text, tokens))
        if party_type is None and _may_be_person(organization, tokens):
            both = (organization, as_person(text, tokens, _LINKING_IF_UNTYPED))
            readings += [replace(name, has_twin=True) for name in both]
        else:
            readings.append(organization)
    return readings


def without_twins(readings: list[Name]) -> list[Name]:
    """Keep one reading of a customer's name where its type makes no difference."""
    if len(readings) == 2 and readings[0].has_twin:
        organization, person = readings
        if organization.words == person.words and not person.family:
            return [replace(organization, has_twin=False)]
    return readings


def _may_be_person(name: Name, written: list[Token]) -> bool:
    """DOO and SAL are also names, but LTD, COMPANY and K.Q.V. are not."""
    if len(written) > len(name.words) == 1:
        return False
    legal = [word.text for word in name.words if word.role == LEGAL]
    return all(len(text) <= 4 and _VOWELS.search(text) for text in legal)


def as_person(text: str, written: list[Token], linking: frozenset[str] = PERSON_LINKING) -> Name:
    words = [word for word, _, _ in written]
    if "," not in text and _SPECIAL_IN_PERSONS.isdisjoint(words) and _ends_in_word(written):
        return _build(text, True, written, words, None, 0, (), _keys(words, words))
    comma = text.find(",")
    surname = [token for token in written if token[2] <= comma] if comma > 0 else []
    if not surname and _ends_in_initials(text, written):
        surname = written[:1]
    given = written[len(surname) :]
    if surname and all(word in PERSON_LINKING and end - start > 1 for word, start, end in given):
        given, surname = written, []
    tokens = given + surname
    texts = personal_words(text, tokens)
    roles = [LINKING if word in linking else CORE for word in texts]
    if "Y" in texts:  # Spanish joins family names with it, but with a dot it is an initial.
        for at, (word, (_, start, end)) in enumerate(zip(texts, tokens, strict=True)):
            if word == "Y" and (
                text[start : end + 1] not in ("y ", "Y ")
                or min(map(len, texts[at + 1 :] or " ")) == 1
            ):
                roles[at] = CORE
    keys = _keys(texts, words)
    family = (1 << len(tokens)) - (1 << len(given))
    return _build(text, True, tokens, texts, roles, family, (), keys)


def _ends_in_word(written: list[Token]) -> bool:
    return written[-1][2] - written[-1][1] > 1


def _ends_in_initials(text: str, written: list[Token]) -> bool:
    """As in Vostrenko S.I., where the first word is the family name."""
    if len(written) < 2 or _ends_in_word(written) or len(written[0][0]) < 3:
        return False
    return all(end - start == 1 and text[start].isupper() for _, start, end in written[1:])


def as_organization(text: str, tokens: list[Token]) -> Name:
    written = [word for word, _, _ in tokens]
    has_number = not _NUMBER_WORDS.isdisjoint(written)
    if has_number:
        tokens = _join_numbers(tokens)
        written = [word for word, _, _ in tokens]
    forms = find_legal_forms(written)
    if len(forms) > 1 and _is_named_like_a_form(written, forms):
        forms = forms[1:]
    elif len(forms) == len(written) == 2 and forms[1].label not in _LEADING_FORMS:  # OOO SPA
        forms = forms[:1]
    texts = written
    if has_number or not "".join(written).isalpha():
        texts = list(map(_plain, written))
        for at, number in numerals(texts, forms):
            texts[at] = number
    if not forms and STOP_WORDS.isdisjoint(texts):
        return _build(text, False, tokens, texts, None, 0, (), _keys(texts, written))
    roles = [LINKING if word in STOP_WORDS else CORE for word in texts]
    if roles[0] == LINKING and len(texts[0]) == 1:
        roles[0] = CORE
    standard, labels = texts.copy(), ()
    for first, stop, label in reversed(forms):
        roles[first:stop] = [LEGAL] * (stop - first)
        standard[first:stop], labels = [label], (label, *labels)
    return _build(text, False, tokens, texts, roles, 0, labels, _keys(standard, written))


def _is_named_like_a_form(texts: list[str], forms: list[LegalForm]) -> bool:
    """SAS Ltd and KFT Holding AG have no other name. OOO Marine Ltd has its form twice."""
    first, rest = forms[0], texts[1 : forms[1].first]
    is_short = first.stop == 1 and len(texts[0]) <= 4 and first.label not in _LEADING_FORMS
    return is_short and COMMON_WORDS.issuperset(rest) and forms[-1].stop == len(texts)


def _join_numbers(tokens: list[Token]) -> list[Token]:
    """Make one word of Forty-Four."""
    joined = tokens[:1]
    for word, start, end in tokens[1:]:
        before = joined[-1]
        if before[0] in TENS and before[0] + word in NUMBERS:
            joined[-1] = (before[0] + word, before[1], end)
        else:
            joined.append((word, start, end))
    return joined


def _plain(word: str) -> str:
    ordinal = _ORDINAL.fullmatch(word)
    return ordinal[1] if ordinal else "AND" if word == "&" else word


def _keys(standard: list[str], written: list[str]) -> tuple[str, ...]:
    """The words in any order, and the letters with any spacing."""
    keys = " ".join(sorted(written)), "".join(written)
    if standard == written:
        return keys if len(written) > 1 else keys[:1]
    return tuple({*keys, " ".join(sorted(standard)), "".join(standard)})


def _build(
    text: str,
    is_person: bool,
    tokens: list[Token],
    texts: list[str],
    roles: list[int] | None,
    family: int,
    forms: tuple[str, ...],
    keys: tuple[str, ...],
) -> Name:
    """Without `roles`, every word is of the core."""
    if hollow := roles is not None and CORE not in roles:
        roles = None
    shortened = False
    if len(tokens) > MAX_WORDS:
        distinct = {word: at for at, word in enumerate(texts) if not roles or roles[at] == CORE}
        shortened = len(distinct) > MAX_WORDS
        kept = list(distinct.values())[:MAX_WORDS]
        tokens, texts = [tokens[at] for at in kept], [texts[at] for at in kept]
        roles, family = None, 0
    script, known = LATIN, _WORDS
    if not text.isascii():
        script, known = (
            script_of(text),
            _VOWELLESS_WORDS if _VOWELLESS_SCRIPT.search(text) else known,
        )
    if roles:
        words = [known[roles[at]][word] for at, word in enumerate(texts)]
    else:
        words = [*map(known[CORE].__getitem__, texts)]
    return Name(text, is_person, words, tokens, family, forms, keys, hollow, shortened, script)
