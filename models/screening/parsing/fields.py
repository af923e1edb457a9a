"""Every name to screen in one field: the whole, cleaned and repaired, and the names inside it."""

import re

from msgspec.structs import replace

from ...languages.scripts import ALPHABETS
from ...text.excerpts import Excerpt, whole
from ...text.garbling import repaired
from ...text.stray_markup import cut_markup
from .inner_names import InnerName, inner_names
from .layout import CORE
from .names import Name, read_name, without_twins
from .parts import is_plain
from .stretches import stretches
from .vocabulary import COMMON_NAMES, COMMON_WORDS

_POSSESSIVE = re.compile(r"(?<=[\w.)])['’][sS](?= )")
_LATIN_LETTER = re.compile("[A-Za-zＡ-Ｚ]")


def read_field(text: str, party_type: str | None) -> tuple[list[Name], list[Name]]:
    """Return the readings of the whole field, the likeliest first, and those of its parts."""
    if is_plain(text) and "'" not in text:
        readings = without_twins(read_name(text, party_type))
        is_divided = readings and stretches(readings[0])
        return readings, _stretches_of(readings[:1], party_type) if is_divided else []
    clean = cut_markup(repaired(text))
    if clean.text == text:
        readings = without_twins(read_name(text, party_type))
    elif readings := _read(clean, party_type, ""):
        # What looks like a tag, or garbled, may yet be part of the name.
        readings += _without_acronyms(without_twins(read_name(text, party_type)))
    if readings and (owner := _POSSESSIVE.sub("  ", clean.text)) != clean.text:
        plain = without_twins(read_name(owner, party_type))
        same = {"text": clean.text, "excerpt": readings[0].excerpt, "keys": ()}
        readings += _without_acronyms([replace(name, **same) for name in plain])
    inner = inner_names(clean.text, party_type)
    shared = any(name.kind == "party" for name in inner)
    parts: list[Name] = []
    if inner and not _may_be_one_name(inner, text, party_type):
        readings = _without_acronyms(readings)
    for name in inner:
        # A person trades under a firm's name, and a firm is in the care of a person.
        is_own = name.kind in ("name", "maiden") or party_type in ("vessel", "aircraft")
        own_type = party_type if is_own and name.kind != "party" else None
        kind = "party" if shared and name.kind != "other" else name.kind
        parts += filter(_names_someone, _read(clean.cut(name.spans), own_type, kind))
    named = {(name.text, name.part): name for name in reversed(parts or readings[:1])}
    return readings, parts + _stretches_of([*named.values()], party_type)


def may_have_acronym(name: Name) -> bool:
    """Rule out a divided field, a part that reads like a person, and syllabic scripts."""
    if name.is_person or name.is_rendered or name.divided or name.part == "other":
        return False
    if name.script not in ALPHABETS and not _LATIN_LETTER.search(name.text):
        return False
    if name.part and len(name.words) > 1 and not name.forms:
        return any(word.text in COMMON_WORDS or word.role != CORE for word in name.words)
    return True


def _may_be_one_name(inner: list[InnerName], text: str, party_type: str | None) -> bool:
    """Marks stand inside names, and so does AND in a firm's. A remark or a C/O does not."""
    kinds = {"name", "other"}
    if party_type == "organization" and "/" not in text:
        kinds.add("party")
    return len(inner) > 1 and kinds.issuperset(name.kind for name in inner)


def _stretches_of(names: list[Name], party_type: str | None) -> list[Name]:
    found: list[Name] = []
    for name in names:
        for span in stretches(name):
            excerpt = (name.excerpt or whole(name.text)).cut([span])
            own_type = party_type if name.part in ("", "name") else None
            for one in _without_acronyms(_read(excerpt, own_type, name.part or "name")):
                found += [one] if _names_someone(replace(one, part="other")) else []
    return found


def _without_acronyms(readings: list[Name]) -> list[Name]:
    return [replace(name, divided=True) for name in readings]


def _read(excerpt: Excerpt, party_type: str | None, part: str) -> list[Name]:
    readings = without_twins(read_name(excerpt.text, party_type))
    return [replace(name, excerpt=excerpt, part=part) for name in readings]


def _names_someone(name: Name) -> bool:
    """One word that is set apart is mostly a place, a degree or a given name."""
    core = [word.text for word in name.words if word.role == CORE]
    if name.hollow:
        return False
    if len(core) > 1 or name.forms:
        return name.part != "other" or bool(name.forms) or not COMMON_WORDS.issuperset(core)
    is_common = core[0] in COMMON_WORDS or core[0] in COMMON_NAMES or core[0].isdigit()
    return not (is_common or name.is_person or name.part == "other")
