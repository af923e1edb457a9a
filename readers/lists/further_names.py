"""Find the names inside listed names, with the stage that divides customers' names.

A customer's field is searched for every piece. Here only cues and separators divide, since a place
or a department that became a listed name would alert on everybody who has it.
"""

import re
from collections.abc import Iterator
from functools import cache

from ...models.screening.parsing.inner_names import inner_names
from ...models.screening.parsing.parts import FIRST_CUE_WORDS, Part, is_legal_form, split_field
from ...models.screening.parsing.vocabulary import COMMON_WORDS
from ...models.text.countries import country_code
from ...models.text.folding import fold_character
from ...models.text.legal_forms import legal_form_spans
from ...schemas import limits
from .entries import Entry, joined
from .prose import add_inner_names
from .vocabulary import vocabulary

_WORD = re.compile(r"\w+")
_QUOTED = re.compile(r"""["“‘'«]([^"“”«»]+)["”’'»]|["“‘'«](.+)""")
_BARE = re.compile(r"[^\d:]*")
_BRACKETED = re.compile(r"[(\[]((?:[^][()]|\([^()]*\))*)(?:[)\]]|$)")
_VARIANT = re.compile(r"(?<!\S)(\S+) \(([^\W\d][\w'’-]+)\)")
_SEPARATOR = re.compile(r"[;|]| /|/ |^[.)]*/$")
_LETTERED = re.compile(r"[,;]? \(?[b-z]\) ")
_LONGEST_ACRONYM = 5
# The empty word is a sign of stray spaces.
_SIGNS = frozenset(("", *FIRST_CUE_WORDS, *vocabulary("names")["signs"]))
_SIGN_ENDINGS: list[str] = vocabulary("names")["sign_endings"]


@cache
def _pattern(name: str) -> re.Pattern[str]:
    either = "|".join(vocabulary("names")[name])
    forms = {
        "before": rf"(?:{either})+",
        "offices": rf"(?:,| [-–—]| ?[(\[]) ?(?:\S+ ){{0,5}}(?:{either})\b",
    }
    return re.compile(forms.get(name, either), re.IGNORECASE)


def is_one_name(text: str, kind: str | None) -> bool:
    """Say whether a name can be listed as it stands, and holds no other."""
    is_tidy = 0 < len(text) <= limits.MAX_NAME_CHARS and text == joined(text)
    return is_tidy and not any(_names_in(text, kind))


def is_ordinary(text: str) -> bool:
    """Most names show at a glance that they are one name."""
    spaced = text.replace("-", " ")
    if len(text) > limits.MAX_NAME_CHARS or not spaced.replace(" ", "").isalpha():
        return False
    upper = spaced.upper() if text.isascii() else "".join(map(fold_character, spaced))
    for ending in _SIGN_ENDINGS:
        if ending in upper:
            return False
    return _SIGNS.isdisjoint(upper.split(" "))


def add_further_names(entry: Entry) -> None:
    """Add each name that a name holds. The publisher's own text stays as it is."""
    if all(map(is_ordinary, entry.names + entry.aliases + entry.weak_aliases)):
        return
    listed = dict.fromkeys(entry.weak_aliases, True) | dict.fromkeys(
        entry.names + entry.aliases, False
    )
    found = {
        (weak or inner_weak, name)
        for text, weak in listed.items()
        if len(text) <= limits.MAX_NAME_CHARS and not is_ordinary(text)
        for name, inner_weak in _names_in(joined(text), entry.type)
    }
    if not found:
        return
    entry.end_first_reading()
    known = set(map(_words, listed))
    for weak, name in sorted(found):
        if (words := _words(name)) not in known and _is_name(name):
            known.add(words)
            (entry.weak_aliases if weak else entry.aliases).append(name)


def _words(name: str) -> frozenset[str]:
    return frozenset(_WORD.findall(name.upper()))


def _is_name(text: str) -> bool:
    """Places, legal forms, common words and remarks in lower case are not."""
    if sum(map(str.isalpha, text)) < 2 or (text.isascii() and text.islower()):
        return False
    if text.count("(") != text.count(")") or (len(text) > 3 and country_code(text)):
        return False
    return not is_legal_form(text) and (" " in text or text.upper() not in COMMON_WORDS)


def _names_in(text: str, kind: str | None) -> Iterator[tuple[str, bool]]:
    """Yield each name, and whether it is weak."""
    if len(items := _LETTERED.split(text)) > 1:
        for item in filter(None, items):
            yield from ((item, _is_short(item, kind)), *_names_in(item, kind))
        return
    own = _without_noise(text, kind)
    # Commas divide nothing here, and most names are quickly passed over without them.
    pieces = list(_pieces(own, kind)) if split_field(own.replace(",", " "), kind) else []
    for piece in pieces or [own]:
        name = _without_noise(piece.strip(" ,;:"), kind) if pieces else own
        weak = name != own and _is_short(name, kind)
        if name != text:
            yield name, weak
        if "(" in name:
            add_inner_names(inner := Entry("", ""), name, weak=weak)
            yield from ((one, _is_short(one, kind)) for one in inner.aliases)
            yield from ((one, True) for one in inner.weak_aliases)
            if kind == "person" and len(name.split()) > 2 and not inner.weak_aliases:
                # `Ilmar Dorvan (Dorwan)` has another spelling, or an earlier name, of one word.
                yield from ((one, weak) for one in _spellings(name))


def _spellings(name: str) -> list[str]:
    found = _VARIANT.search(name)
    if not found or not found[2][0].isupper() or found[1].endswith(".") or country_code(found[2]):
        return []
    alike = found[1].isascii() == found[2].isascii()
    return [_VARIANT.sub(group, name) for group in (r"\1", r"\2") if alike]


def _is_short(name: str, kind: str | None) -> bool:
    """One word is a nickname for a person, and for others an acronym if it is short."""
    one_word = " " not in name and name.isascii()
    return one_word and (kind == "person" or len(name) <= _LONGEST_ACRONYM)


def _without_noise(text: str, kind: str | None) -> str:
    name = _pattern("subordinate").split(text, 1)[-1]
    if front := _pattern("before").match(name):
        name = name[front.end() :]
        name = quoted[1] or quoted[2] if (quoted := _QUOTED.fullmatch(name)) else name
    name = _pattern("after").split(name, 1)[0]
    if kind == "person" and not _BARE.fullmatch(name):
        name = _pattern("round_persons").sub("", name)
    # The comma after a family name starts no office.
    second = name.find(" ") + 1
    if kind in ("person", None) and second and (office := _pattern("offices").search(name, second)):
        held = name[: office.start()]
        # Without a type, it is a person's only if nothing in it speaks of a firm.
        personal = kind or (COMMON_WORDS.isdisjoint(_words(held)) and not legal_form_spans(held))
        name = held if personal else name
    return name if any(map(str.isalpha, name)) else text


def _pieces(text: str, kind: str | None) -> Iterator[str]:
    """Yield the names that cues in brackets give, and then those of the rest."""
    parts = split_field(text, kind)
    if kind == "person" and any(part.kind == "maiden" for part in parts):
        maiden = (one.text_in(text) for one in inner_names(text, kind) if one.kind == "maiden")
        yield from (name for name in maiden if not re.search(r"\d", name))
    cued = [part.start for part in parts if _is_cued(part, kind)]
    rest = text
    for bracket in reversed(list(_BRACKETED.finditer(text))):
        if starts := [at for at in cued if bracket.start() < at < bracket.end()]:
            rest = f"{rest[: bracket.start()]} {rest[bracket.end() :]}"
            for name in _divided(text[starts[0] : bracket.end(1)], kind):
                yield from [name] if kind == "person" else {name, *listed_names(name)}
    yield from _divided(joined(rest), kind)


def _divided(text: str, kind: str | None) -> list[str]:
    """Cut where a cue or a separator stands between two parts, outside brackets."""
    pieces: list[str] = []
    start = end = 0
    for part in split_field(text, kind):
        gap, outside = text[end : part.start], _is_closed(text[: part.start])
        cued = _is_cued(part, kind) and not gap.endswith("-")
        if end and outside and (cued or _SEPARATOR.search(gap)):
            before, after = text[start:end] + ")" * (")" in gap), text[part.start :]
            if part.kind != "other" or (
                not _is_other_ending(before, after) and (" " in gap or _are_two(before, after))
            ):
                pieces.append(before)
                start = part.start if part.kind != "maiden" else len(text)
        end = part.end
    return [*pieces, text[start:]]


def _is_other_ending(name: str, piece: str) -> bool:
    """In `Halvex Shipping Group / Metal Trading Group`, the second lacks its `Halvex`."""
    ours, theirs = _WORD.findall(name.upper()), _WORD.findall(piece.upper())
    if not (ours and theirs) or ours[0] in COMMON_WORDS:
        return False
    return ours[-1] == theirs[-1] and COMMON_WORDS.issuperset(theirs)


def _is_cued(part: Part, kind: str | None) -> bool:
    """Only persons have maiden names, so in a firm's name such a cue is a word like any other."""
    return part.kind == "alias" or (part.kind == "maiden" and kind in ("person", None))


def _is_closed(text: str) -> bool:
    return text.count("(") <= text.count(")")


def _are_two(before: str, after: str) -> bool:
    """Tell `Navy of Norvale/Marine de Norvale` from `Halvex Import/Export Ltd`."""
    sides = [_words(_BRACKETED.sub("", side).partition("/")[0]) for side in (before, after)]
    first, second = map(len, sides)
    alike = ((first > 1) == (second > 1) and 2 * second > first) or (
        before.isascii() != after.isascii()
    )
    own = (
        {word for word in side - COMMON_WORDS if word.isalpha() and not is_legal_form(word)}
        for side in sides
    )
    return alike and all(own)


def listed_names(text: str) -> list[str]:
    """Divide `Halvex Co., Ltd., Kelvara; Orlen` into three."""
    names: list[str] = []
    for piece in filter(None, map(str.strip, re.split(r"[,;](?![^()]*\))", text))):
        if names and is_legal_form(piece):
            names[-1] += f", {piece}"
        else:
            names.append(piece)
    return names
