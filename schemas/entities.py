"""Listed parties, in one form whatever list they came from."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from .inputs import PartyType


class ListedIdentifier(BaseModel):
    """A number that a list gives for a party."""

    model_config = ConfigDict(frozen=True)

    value: str
    kind: str | None = None
    country: str | None = None


class Link(BaseModel):
    """How an entry stands to another party."""

    model_config = ConfigDict(frozen=True)

    kind: str
    """`owned_by`, `owns`, `directed_by`, `directs`, `family` or `linked_to`."""
    id: str | None = None
    """The other party's id, if it is an entry of the same list."""
    name: str | None = None
    share: float | None = None
    """In per cent."""
    role: str | None = None
    former: bool = False


class FirstReading(BaseModel):
    """What the first reader of a format took from the same rows. Null where that is the same."""

    model_config = ConfigDict(frozen=True)

    names: tuple[str, ...] | None = None
    weak_aliases: tuple[str, ...] | None = None
    countries: tuple[str, ...] | None = None
    identifiers: tuple[ListedIdentifier, ...] | None = None


class EntitySummary(BaseModel):
    """What a reviewer needs to see of an entry beside a match."""

    name: str
    type: PartyType | None = None
    programs: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    countries: tuple[str, ...] = ()
    birth_dates: tuple[str, ...] = ()
    listed_on: str | None = None
    url: str | None = None
    target: bool = Field(default=True, exclude_if=bool)


class Entity(BaseModel):
    """One entry of one list. Publishers' ids collide, so `(list, id)` is its identity."""

    model_config = ConfigDict(frozen=True)

    list: str
    id: str
    name: str
    type: PartyType | None = None
    aliases: tuple[str, ...] = ()
    weak_aliases: tuple[str, ...] = ()
    countries: tuple[str, ...] = ()
    """Lower-case ISO 3166 alpha-2 codes."""
    birth_dates: tuple[str, ...] = ()
    """YYYY, YYYY-MM or YYYY-MM-DD; or two of those joined by `/` for a range."""
    identifiers: tuple[ListedIdentifier, ...] = ()
    programs: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    target: bool = True
    """False for a party that is only in the file as another's relative, owner or the like."""
    listed_on: str | None = None
    url: str | None = None
    addresses: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    references: tuple[str, ...] = ()
    """`PUBLISHER:ID`, its own among them. Entries that share one are said to be one party."""
    datasets: tuple[str, ...] = ()
    first_reading: FirstReading | None = None
    """Alert ids hash this, so that a better reader voids no decision."""

    def summary(self) -> EntitySummary:
        """Return the part that events carry."""
        return EntitySummary.model_validate(vars(self))


_FIELDS = set(Entity.model_fields)
_set = object.__setattr__


def trusted_entity(fields: dict[str, Any]) -> Entity:
    """Wrap valid values of all the fields, in their order.

    Unlike `model_construct`, it gives no entity a set of its own fields, which is half its size.
    """
    entity = object.__new__(Entity)
    _set(entity, "__dict__", fields)
    _set(entity, "__pydantic_fields_set__", _FIELDS)
    _set(entity, "__pydantic_extra__", None)
    _set(entity, "__pydantic_private__", None)
    return entity
