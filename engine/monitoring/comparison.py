"""A party's fields beside a list entry's, compared as screening compares them."""

from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from ...models.screening.parsing.customers import Customer, read_customer
from ...models.screening.signals.birth_dates import best_agreement
from ...models.screening.signals.identifiers import shared_number
from ...models.text.countries import country_code, country_name
from ...models.text.dates import read_dates
from ...schemas.entities import Entity, Link, ListedIdentifier
from ...schemas.inputs import CustomerRecord, Identifier
from ...schemas.matches import Match

Agreement = Literal["agrees", "close", "conflicts"]

_DATES: dict[str, Agreement] = {
    "same_birth_date": "agrees",
    "same_birth_year": "agrees",
    "near_birth_date": "close",
}
_NAMES: dict[str, Agreement] = {"exact": "agrees", "fuzzy": "close", "acronym": "close"}
_LISTED_ONLY = ("programs", "topics", "listed_on", "remarks", "references", "datasets", "url")


class ComparedField(BaseModel):
    """One field of both sides."""

    field: str = Field(description="Its name in a record, or in an entry.")
    customer: list[str] = Field(description="The party's values. Countries are codes if known.")
    listed: list[str] = Field(description="The entry's values.")
    agreement: Agreement | None = Field(description="Null where nothing can be told.")
    shared: list[str] = Field(description="The values of either side that agree.")


def compare(
    party: CustomerRecord, entity: Entity | None = None, match: Match | None = None
) -> list[ComparedField]:
    """Return each field that either side has."""
    listed, read = entity or Entity(list="", id="", name=""), read_customer(party)
    hit = [match.name, match.evidence.query] if match and match.method in _NAMES else []

    def names(field: str, ours: Sequence[str], theirs: Sequence[str]) -> ComparedField:
        agreement = _NAMES[match.method] if match and hit and match.name in theirs else None
        return _row(field, ours, theirs, agreement, hit)

    same_type = "agrees" if party.type == listed.type else "conflicts"
    rows = [
        names("name", [party.name], [listed.name]),
        names("aliases", party.aliases, listed.aliases),
        names("weak_aliases", [], listed.weak_aliases),
        _row("type", [party.type], [listed.type], party.type and listed.type and same_type),
        _countries("country", party.country, listed.countries),
        _countries("nationality", party.nationality, listed.countries if party.nationality else ()),
        _birth_dates(read, listed),
        _identifiers(read, listed),
        _row("addresses", party.addresses, listed.addresses),
        _row(
            "related",
            [_described(one.name, one.role, _share(one.share)) for one in party.related],
            map(_link, listed.links),
        ),
        *(_row(field, [], _many(getattr(listed, field))) for field in _LISTED_ONLY),
    ]
    return [row for row in rows if row.customer or row.listed]


def _row(
    field: str,
    ours: Iterable[str | None],
    theirs: Iterable[str | None],
    agreement: Agreement | None = None,
    shared: Iterable[str] = (),
) -> ComparedField:
    customer, listed = [one for one in ours if one], [one for one in theirs if one]
    shown = [one for one in dict.fromkeys(shared) if one in customer or one in listed]
    return ComparedField(
        field=field, customer=customer, listed=listed, agreement=agreement, shared=shown
    )


def _countries(field: str, given: Sequence[str], listed: Sequence[str]) -> ComparedField:
    codes = {text: country_code(text) for text in given}
    shared = [code for code in listed if code in codes.values()]
    agreement = "conflicts" if listed and any(codes.values()) else None
    ours = [code or text for text, code in codes.items()]
    return _row(field, ours, listed, "agrees" if shared else agreement, shared)


def _birth_dates(read: Customer, entity: Entity) -> ComparedField:
    best = best_agreement(read.birth_dates, entity.birth_dates)
    agreement = _DATES.get(best[0], "conflicts") if best else None
    shared: list[str] = []
    if best and agreement == "agrees":
        shared = [best[2], *(one for one in read.record.birth_date if best[1] in read_dates(one))]
    return _row("birth_date", read.record.birth_date, entity.birth_dates, agreement, shared)


def _identifiers(read: Customer, entity: Entity) -> ComparedField:
    """Numbers that differ are no conflict: a party has many, and a list knows few of them."""
    given = read.record.identifiers
    hits = [(one.identifier, hit) for one in read.numbers if (hit := shared_number([one], entity))]
    shared = [_number(one) for ours, hit in hits for one in (ours, hit.listed)]
    sides = map(_number, given), map(_number, entity.identifiers)
    return _row("identifiers", *sides, "agrees" if hits else None, shared)


def _number(identifier: Identifier | ListedIdentifier) -> str:
    country = identifier.country
    return _described(identifier.value, identifier.kind, country and country_name(country))


def _link(link: Link) -> str:
    kind = f"{'formerly ' * link.former}{link.kind.replace('_', ' ')}"
    return _described(f"{kind}: {link.name or link.id}", link.role, _share(link.share))


def _share(share: float | None) -> str | None:
    return None if share is None else f"{share:g}%"


def _described(value: str, *notes: str | None) -> str:
    return f"{value} ({said})" if (said := ", ".join(filter(None, notes))) else value


def _many(value: str | Sequence[str] | None) -> Sequence[str | None]:
    return [value] if value is None or isinstance(value, str) else value
