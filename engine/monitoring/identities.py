"""Alert ids. Dismissals are stored under them, so a change here would void every dismissal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...models.corporate.ownership import grounds_of
from ...models.screening.signals.identifiers import identifier_key
from ...schemas.entities import Entity, ListedIdentifier
from ...schemas.events import content_hash
from ...schemas.flags import Flag
from ...schemas.inputs import CustomerRecord, Identifier


def _values(values: Sequence[str]) -> list[str]:
    """Order, repeats, case and spacing identify nobody."""
    if not values:
        return []
    return sorted({" ".join(value.casefold().split()) for value in values} - {""})


def _numbers(identifiers: Iterable[Identifier | ListedIdentifier]) -> list[str]:
    return _values([f"{one.value}|{one.country or ''}" for one in identifiers])


def customer_identity(record: CustomerRecord) -> str:
    """Hash the fields that names are matched by."""
    fields = ([record.name], record.aliases, record.country, record.birth_date)
    parts = [*map(_values, fields), _numbers(record.identifiers)]
    # A field that the first release lacked counts only where it is given, so older ids hold.
    later = {"nationality": _values(record.nationality)} if record.nationality else None
    return content_hash(record.id, record.type, *parts, *filter(None, [later]))


def party_identity(record: CustomerRecord, party: CustomerRecord) -> str:
    """A related party's place, role and share are left out, so changing them voids no decision."""
    own = customer_identity(party)
    return own if party is record else content_hash(record.id, "related", own)


def record_identity(record: CustomerRecord) -> str:
    """Hash all that can raise an alert or a flag."""
    if not record.related and not record.addresses:
        return customer_identity(record)
    parts = [
        (
            path,
            customer_identity(one),
            _values(one.addresses),
            *map(vars(one).get, ("role", "share")),
        )
        for path, one in record.parties()
    ]
    return content_hash(parts)


def flag_id(party: str, flag: Flag, alert_ids: Mapping[tuple[str | None, str], str]) -> str:
    """Hash a flag's evidence, whatever the order of the related parties."""
    if flag.kind == "place":
        return content_hash(party, flag.place, _values([flag.text]))
    grounds = sorted({alert_ids.get(one, one[1]) for one in grounds_of(flag)})
    holdings = sorted((_values([one.name]), one.share) for one in flag.chain)
    return content_hash(party, flag.kind, grounds, holdings)


def alert_id(customer: str, entity: Entity | None, newly_hit: Sequence[str] = ()) -> str:
    """Hash a customer's identity with an entry's, as its format's first reader gave it."""
    if entity is None:
        return content_hash(customer)
    first = _first_reading(entity)
    parts = (first["names"], first["weak_aliases"], first["countries"], entity.birth_dates)
    fields = [*map(_values, parts), _numbers(first["identifiers"])]
    later = [_values(newly_hit)] if newly_hit else []
    return content_hash(customer, entity.list, entity.id, entity.type, *fields, *later)


def newly_hit(record: CustomerRecord, entity: Entity, listed_name: str) -> list[str]:
    """Return what was hit and is not of the first reading, so no earlier decision weighed it."""
    if entity.first_reading is None:
        return []
    first = _first_reading(entity)
    ours, now, before = (
        {identifier_key(one.value) for one in numbers}
        for numbers in (record.identifiers, entity.identifiers, first["identifiers"])
    )
    name = {*_values([listed_name])}.difference(_values([*first["names"], *first["weak_aliases"]]))
    return [*name, *(ours & now) - before - {""}]


def _first_reading(entity: Entity) -> dict[str, Any]:
    now = {**vars(entity), "names": (entity.name, *entity.aliases)}
    if entity.first_reading is None:
        return now
    earlier = vars(entity.first_reading)
    return now | {key: values for key, values in earlier.items() if values is not None}
