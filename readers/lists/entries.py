"""Gather what rows say about a party, and make entities in one canonical form."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from ...models.text.countries import country_code
from ...models.text.dates import DateOrder, read_dates
from ...schemas import limits
from ...schemas.entities import Entity, Link, trusted_entity
from ...schemas.errors import InputError
from ...schemas.inputs import PartyType
from ..files import Refusal
from ..files.source import Source

Detail = Literal[
    "programs", "topics", "addresses", "remarks", "references", "datasets", "listed_on", "url",
    "released_on",
]  # fmt: skip
"""Fields of an entity that no alert id hashes; `released_on` is about the whole list."""

_ONE_VALUE = ("listed_on", "url")
_Row = TypeVar("_Row")
_SHOWN_REFUSALS = 5
_TIME = re.compile(r"[T ]\d\d?:\d\d.*|(?<=-\d\d)[-+]\d\d:\d\d$")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class DamagedListError(InputError):
    """Part of a list cannot be read. A reader raises it after yielding all that it could."""

    def __init__(self, source: Source, fault: str) -> None:
        super().__init__(f"{source.name}: {fault}")


@dataclass(slots=True, kw_only=True)
class Facts:
    """The values that identify a party, and that a better reader may add to."""

    names: list[str] = field(default_factory=list[str])
    """Main names: the first is the entity's name, and the rest join its aliases."""
    aliases: list[str] = field(default_factory=list[str])
    weak_aliases: list[str] = field(default_factory=list[str])
    countries: set[str] = field(default_factory=set[str])
    identifiers: set[tuple[str, str, str]] = field(default_factory=set[tuple[str, str, str]])

    def add_facts(self, other: "Facts") -> "Facts":
        """Take in another's values, and return itself."""
        self.names += other.names
        self.aliases += other.aliases
        self.weak_aliases += other.weak_aliases
        self.countries |= other.countries
        self.identifiers |= other.identifiers
        return self

    def copy_facts(self) -> "Facts":
        """Return the values as they are now."""
        return Facts(
            names=self.names.copy(),
            aliases=self.aliases.copy(),
            weak_aliases=self.weak_aliases.copy(),
            countries=self.countries.copy(),
            identifiers=self.identifiers.copy(),
        )

    def has_same_facts(self, other: "Facts") -> bool:
        """Say whether both are sure to have the same canonical form."""
        return (
            self.names == other.names
            and {*self.names, *self.aliases} == {*other.names, *other.aliases}
            and self.weak_aliases == other.weak_aliases
            and self.countries == other.countries
            and self.identifiers == other.identifiers
            and any(map(str.strip, self.names))
        )

    def canonical(self) -> dict[str, Any]:
        """Sort the values, so that a release that only reorders them changes no version."""
        strong = [name for name in map(joined, self.names + self.aliases) if name]
        weak = [name for name in map(joined, self.weak_aliases) if name]
        main = (strong or weak)[:1]
        return {
            "names": (*main, *sorted({*strong} - {*main})),
            "weak_aliases": tuple(sorted({*weak} - {*main, *strong})),
            "countries": tuple(sorted(self.countries)),
            "identifiers": [
                {"value": value, "kind": kind or None, "country": country or None}
                for value, kind, country in sorted(self.identifiers)
            ],
        }


@dataclass(slots=True)
class Entry(Facts):
    """What one row or element says. Entries with the same id make one entity."""

    id: str
    where: str
    type: PartyType | None = None
    birth_dates: set[str] = field(default_factory=set[str])
    details: set[tuple[Detail, str]] = field(default_factory=set[tuple[Detail, str]])
    links: list[Link] = field(default_factory=list[Link])
    target: bool = True
    first: Facts | None = None

    def end_first_reading(self) -> None:
        """Alert ids hash what has been read until now, and nothing that is read after.

        So a reader must never change what it does before this call: that would void dismissals.
        """
        self.first = self.first or self.copy_facts()

    def add(self, detail: Detail, *texts: str) -> None:
        """Add those that are not blank."""
        for text in texts:
            if text and (text := joined(text)):
                self.details.add((detail, text))

    def add_address(self, *parts: str) -> None:
        """Join the lines of one address."""
        self.add("addresses", ", ".join(filter(None, map(joined, parts))))

    def add_day(self, detail: Detail, *texts: str, order: DateOrder | None = None) -> None:
        """Add those that are one date and no other."""
        for text in filter(None, texts):
            readings = read_dates(_TIME.sub("", text), order=order)
            if len(readings) == 1 and "/" not in readings[0]:
                self.add(detail, *readings)

    def add_url(self, *texts: str) -> None:
        """Add those that are web addresses, since pages will link to them."""
        self.add("url", *[text for text in texts if text.startswith(("https://", "http://"))])

    def add_countries(self, *texts: str) -> None:
        """Add those that name a country."""
        self.countries.update(filter(None, map(country_code, filter(None, texts))))

    def add_birth_dates(self, *texts: str, order: DateOrder | None = None) -> None:
        """Add every reading of each date."""
        for text in filter(None, texts):
            self.birth_dates.update(birth_readings(text, order))

    def add_identifier(self, value: str, kind: str = "", country: str = "") -> None:
        """Add a number, with the list's own word for its kind."""
        if any(map(str.isalnum, value)):
            self.identifiers.add((joined(value), joined(kind), country_code(country) or ""))

    def merge(self, other: "Entry") -> None:
        """Take in another row about the same party."""
        if self.first or other.first:
            self.first = (self.first or self.copy_facts()).add_facts(other.first or other)
        self.add_facts(other)
        self.type = self.type or other.type
        self.birth_dates |= other.birth_dates
        self.details |= other.details
        self.links += other.links
        self.target |= other.target

    def entity(self, list_name: str) -> Entity:
        """Make the entity, in one form whatever the order of the rows."""
        facts = self.canonical()
        if not (self.id and facts["names"]):
            missing = "name" if self.id else "id"
            raise InputError(f"{self.where}: the entry has no {missing}")
        if max(map(len, facts["names"] + facts["weak_aliases"])) > limits.MAX_NAME_CHARS:
            raise InputError(
                f"{self.where}: a name is over the limit of {limits.MAX_NAME_CHARS} characters"
            )
        first = self.first.canonical() if self.first and not self.has_same_facts(self.first) else {}
        differing = {key: values for key, values in first.items() if values != facts[key]}
        name, *aliases = facts.pop("names")
        if "names" in differing:
            # Of two names that score alike the earlier is the hit, and a decision may hold for it.
            aliases.sort(key={*aliases}.difference(first["names"]).__contains__)
        details: dict[str, list[str]] = {}
        for detail, text in sorted(self.details):
            details.setdefault(detail, []).append(text)
        for key in _ONE_VALUE:
            facts[key] = min(details.pop(key, ()), default=None)
        valid = Entity.model_validate(
            {
                "list": list_name,
                "id": self.id,
                "name": name,
                "type": self.type,
                "aliases": aliases,
                "birth_dates": sorted(self.birth_dates),
                "target": self.target,
                "links": sorted(set(self.links), key=_owners_first),
                "first_reading": differing or None,
                **facts,
                **details,
            }
        )
        return trusted_entity(vars(valid))


def birth_readings(text: str, order: DateOrder | None = None) -> list[str]:
    """Return every reading of a date or, failing that, the years in it."""
    return read_dates(text, order=order) or _YEAR.findall(text)


def _owners_first(link: Link) -> tuple[bool, str]:
    return link.kind != "owned_by", link.model_dump_json()


def joined(*parts: str) -> str:
    """Join parts of a name with single spaces."""
    return " ".join(" ".join(parts).split())


def every_row(source: Source, rows: Iterable[_Row | Refusal]) -> Iterator[_Row]:
    """Pass rows on, and fail at the end if any was refused: a list loads whole or not at all."""
    shown: list[str] = []
    count = read = 0
    for row in rows:
        if not isinstance(row, Refusal):
            read += 1
            yield row
        elif (count := count + 1) <= _SHOWN_REFUSALS:
            shown.append(str(row))
    if count:
        more = f"; and {count - len(shown)} more" if count > len(shown) else ""
        fault = "; ".join(shown) + more
        if count > max(read, _SHOWN_REFUSALS):
            raise source.error(f"it is not understood, as most rows cannot be read: {fault}")
        raise DamagedListError(source, fault)
