"""A short way from a row to its entity, for the bare rows of which very long lists consist."""

from functools import cache, lru_cache
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct
from msgspec.json import Decoder

from ...models.text.memo import Memo
from ...schemas.entities import Entity, trusted_entity
from .entries import Entry, birth_readings
from .further_names import is_one_name, is_ordinary
from .vocabulary import vocabulary

_Texts = tuple[str, ...]


class _Properties(Struct, forbid_unknown_fields=True, rename="camel", gc=False):
    name: tuple[str]
    alias: _Texts = ()
    country: _Texts = ()
    nationality: _Texts = ()
    birth_date: _Texts = ()
    topics: _Texts = ()


class PlainEntry(Struct, forbid_unknown_fields=True, gc=False):
    """A FollowTheMoney party with these few properties and no others.

    It takes a tenth of the time and memory of an `Entry`, and becomes one if anything adds to it.
    """

    id: Annotated[str, Meta(min_length=1)]
    schema: str
    properties: _Properties
    file: str = ""
    line: int = 0
    details: ClassVar[tuple[()]] = ()
    links: ClassVar[tuple[()]] = ()

    def entry(self) -> Entry:
        """Return what the reader makes of any other row."""
        given = self.properties
        entry = Entry(
            self.id,
            f"{self.file}, line {self.line}",
            vocabulary("ftm")["types"][self.schema] or None,
            names=list(given.name),
            aliases=list(given.alias),
        )
        entry.add_countries(*given.country, *given.nationality)
        entry.add_birth_dates(*given.birth_date)
        entry.add("topics", *given.topics)
        entry.end_first_reading()
        return entry

    def entity(self, list_name: str) -> Entity | None:
        """Return what its entry would make, or None if a name is untidy or holds another."""
        given = self.properties
        (name,), aliases = given.name, given.alias
        fields = _shared(list_name, self.schema, given.country + given.nationality, given.topics)
        for text in given.name + aliases:
            if not (is_ordinary(text) or is_one_name(text, fields["type"])):
                return None
        if len(aliases) > 1 or name in aliases:
            aliases = tuple(sorted({*aliases} - {name}))
        fields = fields.copy()
        fields["id"], fields["name"], fields["aliases"] = self.id, name, aliases
        born = given.birth_date
        fields["birth_dates"] = _BIRTH_DATES[born[0]] if len(born) == 1 else _birth_dates(*born)
        return trusted_entity(fields)


_decode = Decoder(PlainEntry).decode


def plain_entry(text: str, file: str, line: int) -> PlainEntry | None:
    """Read a row of JSON, if it is a plain one."""
    try:
        entry = _decode(text)
    except ValueError:
        return None
    entry.file, entry.line = file, line
    return entry if entry.schema in _schemata() and entry.properties.name[0].strip() else None


def as_entry(entry: Entry | PlainEntry) -> Entry:
    """Return an entry that can be added to."""
    return entry if isinstance(entry, Entry) else entry.entry()


@cache
def _schemata() -> frozenset[str]:
    return frozenset(vocabulary("ftm")["types"])


@lru_cache(maxsize=4096)
def _shared(list_name: str, schema: str, countries: _Texts, topics: _Texts) -> dict[str, Any]:
    """Return the fields of an entity, of which many share all but their names and dates."""
    given = _Properties(("-",), country=countries, topics=topics)
    return vars(PlainEntry("-", schema, given).entry().entity(list_name))


def _birth_dates(*texts: str) -> _Texts:
    return tuple(sorted({day for text in texts for day in birth_readings(text)})) if texts else ()


_BIRTH_DATES = Memo(_birth_dates)
