"""FollowTheMoney entities: parties, and the rows that add to them."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice, product
from typing import Any, cast

from ...schemas.entities import Link
from ..files import Refusal, Row
from ..files.json_rows import json_texts, rows_in
from ..files.source import Source
from .entries import DamagedListError, Entry, every_row, joined
from .ftm_properties import read_properties, schema_named
from .links import OPPOSITES
from .plain_entries import PlainEntry, as_entry, plain_entry
from .vocabulary import vocabulary

_SHARE = re.compile(r"\d{1,3}(?:[.,]\d+)?")
_WORD = re.compile(r"\w+")
_MOST_BUILT_NAMES = 24
_SHOWN_IDS = 5


def is_ftm(value: object) -> bool:
    """Say whether a JSON value is a FollowTheMoney entity."""
    if not isinstance(value, dict):
        return False
    fields = cast("dict[str, Any]", value)
    return isinstance(fields.get("schema"), str) and isinstance(fields.get("properties"), dict)


class _Thing:
    """An entity of any schema. A nested entity among its values counts as its id."""

    def __init__(self, source: Source, line: int, fields: dict[str, Any]) -> None:
        self._source, self.line, self.fields = source, line, fields
        self.schema = schema_named(fields["schema"])
        self.properties: dict[str, Any] = fields["properties"]
        self.id = str(given) if type(given := fields.get("id")) in (str, int) else ""
        self.where = f"{source.name}, line {line}"

    def values(self, *names: str) -> list[str]:
        found: list[str] = []
        for name in names:
            for value in _listed(self.properties[name]) if name in self.properties else ():
                text = value.get("id") if is_ftm(value) else value
                if type(text) not in (str, int):
                    raise self._source.error(f"line {self.line}: the property `{name}` is not text")
                found.append(str(text))
        return found

    def texts(self, key: str) -> list[str]:
        return [value for value in _listed(self.fields.get(key)) if isinstance(value, str)]

    def is_schema(self, caption: str) -> bool:
        """An entity without a name has its schema for a caption."""
        return caption in (self.schema, self.fields["schema"])

    def nested(self) -> Iterator["_Thing"]:
        for values in self.properties.values():
            for value in _listed(values):
                if is_ftm(value):
                    inner = _Thing(self._source, self.line, value)
                    yield from (inner, *inner.nested())


def _listed(given: Any) -> list[Any]:
    return cast("list[Any]", given) if isinstance(given, list) else [] if given is None else [given]


class _File:
    """Rows come in any order, so what they say of a party waits here until the end."""

    def __init__(self) -> None:
        self.parties: list[Entry | PlainEntry] = []
        self.addresses: list[tuple[Entry, list[str]]] = []
        """Parties, each with the ids of its addresses."""
        self.additions: dict[str, Entry] = {}
        self.captions: dict[str, str] = {}
        """Of addresses, and of parties that are only nested in others."""
        self.holdings: list[tuple[Entry, list[str]]] = []
        """Wallets and the like that are targets themselves, each with its holders."""
        self.unknown_schemata: set[str] = set()

    def _about(self, party: str) -> Entry:
        if party not in self.additions:
            self.additions[party] = Entry(party, "", target=False)
            self.additions[party].end_first_reading()
        return self.additions[party]

    def add(self, thing: _Thing, *, nested: bool = False) -> None:
        words = vocabulary("ftm")
        if thing.schema == "Address":
            parts = thing.values("street", "city", "postalCode", "country")
            self.captions[thing.id] = next(iter(thing.values("full")), ", ".join(parts))
        elif thing.schema == "Sanction":
            for entry in map(self._about, thing.values("entity")):
                entry.add("programs", *(thing.values("programId") or thing.values("program")))
                entry.add_day("listed_on", *thing.values("listingDate", "startDate"))
                entry.add("remarks", *thing.values("reason"))
        elif held := words["held"].get(thing.schema):
            self._add_held(thing, thing.values(held["holder"]), thing.values(*held["numbers"]))
        elif ends := words["links"].get(thing.schema):
            kind: str = ends[2]
            for one, other in product(thing.values(ends[0]), thing.values(ends[1])):
                self._about(one).links.append(_link(thing, kind, other))
                # If only the second is in the file, it must still show the first.
                self._about(other).links.append(_link(thing, OPPOSITES.get(kind, kind), one))
        elif nested:
            self.captions[thing.id] = next(iter(thing.texts("caption")), thing.id)
        elif thing.schema not in words["not_parties"]:
            self.parties.append(party := _party(thing))
            if thing.schema not in words["types"]:
                self.unknown_schemata.add(thing.schema)
            if addresses := thing.values("addressEntity"):
                self.addresses.append((party, addresses))

    def _add_held(self, thing: _Thing, holders: list[str], numbers: list[str]) -> None:
        owners = list(map(self._about, holders))
        if thing.schema == "CryptoWallet" or thing.fields.get("target") is True:
            self.holdings.append((own := _party(thing), holders))
            owners.append(own)
        country = next(iter(thing.values("country")), "")
        for entry, number in product(owners, numbers):
            entry.add_identifier(number, thing.schema, country)

    def entries(self, source: Source) -> Iterator[Entry | PlainEntry]:
        if self.holdings:
            ids = {entry.id for entry in self.parties}
            self.parties += [one for one, holders in self.holdings if ids.isdisjoint(holders)]
        for entry, addresses in self.addresses:
            entry.add("addresses", *(self.captions.get(key, "") for key in addresses))
        nameless: list[str] = []
        for party in self.parties:
            if isinstance(party, PlainEntry) and party.id not in self.additions:
                yield party
                continue
            entry = as_entry(party)
            if addition := self.additions.pop(entry.id, None):
                entry.merge(addition)
            entry.links = [
                link.model_copy(update={"name": self.captions.get(link.id or "")})
                for link in entry.links
            ]
            if not any(map(str.strip, entry.names + entry.aliases + entry.weak_aliases)):
                # It can still be hit by a number, which then stands for its name.
                entry.names = sorted(value for value, _, _ in entry.identifiers)[:1]
                if not entry.names:
                    nameless.append(entry.id or entry.where)
                    continue
            yield entry
        if nameless:
            shown = ", ".join(nameless[:_SHOWN_IDS])
            source.notify(f"{len(nameless)} entities without name or number are skipped: {shown}")
        if self.unknown_schemata:
            shown = ", ".join(f"{one!r:.40}" for one in sorted(self.unknown_schemata)[:_SHOWN_IDS])
            source.notify(f"entities of an unknown schema are loaded without a type: {shown}")


def read_ftm(source: Source) -> Iterator[Entry | PlainEntry]:
    """Yield the parties, each with its documents, wallets, sanctions, addresses and links."""
    file = _File()
    try:
        for row in every_row(source, _rows(source)):
            if isinstance(row, PlainEntry):
                file.parties.append(row)
                continue
            file.add(thing := _Thing(source, row.line, row.fields))
            for inner in thing.nested():
                file.add(inner, nested=True)
    except DamagedListError:
        yield from file.entries(source)
        raise
    yield from file.entries(source)


def _rows(source: Source) -> Iterator[PlainEntry | Row | Refusal]:
    for line, text in json_texts(source):
        if plain := plain_entry(text, source.name, line):
            yield plain
        else:
            yield from map(_checked, rows_in(source, line, text))


def _checked(row: Row | Refusal) -> Row | Refusal:
    if isinstance(row, Row) and not is_ftm(row.fields):
        return row.refused("lacks the `schema` and `properties` of the other entities")
    return row


def _link(thing: _Thing, kind: str, other: str) -> Link:
    """Of a range such as `25-50%`, the share is the least."""
    found = (_SHARE.search(text) for text in thing.values("percentage"))
    shares = (float(one[0].replace(",", ".")) for one in found if one)
    return Link(
        kind=kind,
        id=other,
        share=max((share for share in shares if share <= 100), default=None),
        role=min(thing.values("role", "relationship"), default=None),
        former=bool(thing.values("endDate")),
    )


def _party(thing: _Thing) -> Entry:
    words, party = vocabulary("ftm"), read_properties(thing.properties, thing.values)
    entry = Entry(
        thing.id,
        thing.where,
        words["types"].get(thing.schema) or None,
        names=party.names or list(map(joined, party.built_names[:1])),
        aliases=party.aliases,
        weak_aliases=party.weak_aliases,
        target=thing.fields.get("target") is not False,
    )
    caption = thing.fields.get("caption")
    if (
        isinstance(caption, str)
        and not thing.is_schema(caption)
        and caption in (entry.names or [caption])
    ):
        entry.names.insert(0, caption)
    entry.add_countries(*party.countries)
    entry.add_birth_dates(*party.birth_dates)
    for value, kind in party.identifiers:
        entry.add_identifier(value, kind)
    entry.end_first_reading()
    entry.aliases += [*party.built_names, *_paired_names(thing, party.names + party.aliases)]
    entry.aliases += [
        name
        for name in thing.texts("caption")
        if not thing.is_schema(name) and name not in entry.weak_aliases
    ]
    for kind in words["further"]["identifiers"]:
        for value in thing.values(kind) if kind in thing.properties else ():
            entry.add_identifier(value, kind)
    _add_details(entry, thing)
    return entry


def _paired_names(thing: _Thing, whole_names: list[str]) -> list[str]:
    """Pair given and family names of one script, where no whole name has them both."""
    given, families = thing.values("firstName"), thing.values("lastName")
    if not (given and families):
        return []
    known = [set(_WORD.findall(name.casefold())) for name in whole_names]
    pairs = (
        f"{first} {last}"
        for first, last in product(given[:_MOST_BUILT_NAMES], families[:_MOST_BUILT_NAMES])
        if (first < "\u0370") == (last < "\u0370")
        and not any(map(set(_WORD.findall(f"{first} {last}".casefold())).issubset, known))
    )
    return list(islice(pairs, _MOST_BUILT_NAMES))


def _add_details(entry: Entry, thing: _Thing) -> None:
    words = vocabulary("ftm")
    entry.add("programs", *thing.values(*words["properties"]["programs"]))
    entry.add("topics", *thing.values("topics"))
    entry.add("addresses", *thing.values("address"))
    entry.add("remarks", *thing.values("notes", "position"))
    entry.add("datasets", *thing.texts("datasets"))
    entry.add_url(*thing.values("sourceUrl"))
    entry.add_day("released_on", *thing.texts("last_seen"))
    entry.add("references", *(f"wikidata:{one}" for one in thing.values("wikidataId")))
    for name, kind in words["direct_links"].items():
        entry.links += [Link(kind=kind, id=other) for other in thing.values(name)]
    # Anyone may write this format, and only OpenSanctions' ids mean the same in every file.
    for referent in (thing.id, *thing.texts("referents")) if "referents" in thing.fields else ():
        entry.add("references", f"opensanctions:{referent}")
        for pattern, publisher in _referents():
            if found := pattern.fullmatch(referent):
                entry.add("references", f"{publisher}:{found[1].upper().replace('-', '.')}")


@cache
def _referents() -> list[tuple[re.Pattern[str], str]]:
    patterns: dict[str, str] = vocabulary("ftm")["referents"]
    return [(re.compile(pattern), publisher) for pattern, publisher in patterns.items()]
