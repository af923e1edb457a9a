"""Match passport, registration, vessel and other numbers, however they are written."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from anyascii import anyascii

from ....schemas.entities import Entity, ListedIdentifier
from ...text.countries import country_code
from ..parsing.customers import GivenNumber
from ..parsing.numbers import Number, read_numbers

_DIGITS_WITHOUT_PREFIX = 8
_PUNCTUATION = re.compile("[^A-Z0-9]+")
_LABEL = re.compile(r"^(?:IMO|MMSI|INN|OGRN|NIT)(?=\d+$)")
_HEAD_OFFICE = re.compile("[A-Z]{6}[A-Z0-9]{2}XXX")


class IdentifierHit(NamedTuple):
    """A number that a customer shares with an entry."""

    given: str
    country: str | None
    listed: ListedIdentifier
    distinctive: bool


def identifier_key(value: str) -> str:
    """Ignore case, punctuation, a label such as IMO, and the zeros that spreadsheets drop."""
    plain = _LABEL.sub("", _PUNCTUATION.sub("", anyascii(value).upper()))
    # XXX is the head office, which an eight-letter bank code means too.
    return (plain[:8] if _HEAD_OFFICE.fullmatch(plain) else plain).lstrip("0")


def _may_be_same(one: Number, other: Number) -> bool:
    # Either may lack its prefix, or only the country in front of it, as U does of ATU.
    prefixes_differ = not (one.prefix.endswith(other.prefix) or other.prefix.endswith(one.prefix))
    kinds_differ = one.kinds and other.kinds and one.kinds.isdisjoint(other.kinds)
    return not (prefixes_differ or kinds_differ)


def _is_distinctive(one: Number, other: Number) -> bool:
    if one.prefix != other.prefix and len(one.key) < _DIGITS_WITHOUT_PREFIX:
        return False
    # A number that lost its leading zeros is as rare as it was with them.
    either = one.distinctive or other.distinctive
    return either if one.key.isdigit() else one.distinctive and other.distinctive


def number_keys(entity: Entity) -> list[str]:
    """Return the keys by which an entry's identifiers are found."""
    return [n.key for one in entity.identifiers for n in read_numbers(one.value, one.kind)]


def shared_number(numbers: Sequence[GivenNumber], entity: Entity) -> IdentifierHit | None:
    """Return the best number that a customer shares with an entry."""
    by_key = defaultdict[str, list[tuple[ListedIdentifier, Number]]](list)
    for listed in entity.identifiers:
        for theirs in read_numbers(listed.value, listed.kind):
            by_key[theirs.key].append((listed, theirs))
    hit = None
    for ours, given in numbers:
        for listed, theirs in by_key.get(ours.key, ()):
            if _may_be_same(ours, theirs):
                country = country_code(given.country) if given.country else None
                hit = IdentifierHit(given.value, country, listed, _is_distinctive(ours, theirs))
                if hit.distinctive:
                    return hit
    return hit
