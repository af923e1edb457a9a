"""What the properties of a FollowTheMoney entity say about a party."""

from collections.abc import Callable, Container, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ..files.rows import column_key
from .vocabulary import vocabulary


class Properties(NamedTuple):
    """What an entity's properties say about a party, in a list or in a query."""

    names: list[str]
    built_names: list[str]
    """Joined from name parts, where there is no whole name."""
    aliases: list[str]
    weak_aliases: list[str]
    countries: list[str]
    birth_dates: list[str]
    identifiers: list[tuple[str, str]]
    """Each value with its kind."""


@lru_cache(maxsize=256)
def schema_named(text: str) -> str:
    """Return a known schema as FollowTheMoney spells it, whatever its case and spacing."""
    return _schemata().get(column_key(text), text)


@cache
def _schemata() -> dict[str, str]:
    words = vocabulary("ftm")
    return {column_key(name): name for name in (*words["types"], *words["not_parties"])}


def screened_properties() -> set[str]:
    """Name the properties that `read_properties` may ask for."""
    groups: dict[str, list[str]] = vocabulary("ftm")["properties"]
    return {"name", "birthDate"}.union(*(groups[key] for key in groups if key != "programs"))


def read_properties(given: Container[str], values_of: Callable[[str], Sequence[str]]) -> Properties:
    """Group the values of the properties that an entity has, without blanks and repeats."""
    groups: dict[str, list[str]] = vocabulary("ftm")["properties"]

    def values(*names: str) -> list[str]:
        return [*{v: 0 for name in names if name in given for v in values_of(name) if v.strip()}]

    names = values("name")
    return Properties(
        names,
        [] if names else _built_names(list(filter(None, map(values, groups["name_parts"])))),
        values(*groups["aliases"]),
        values(*groups["weak_aliases"]),
        values(*groups["countries"]),
        values("birthDate"),
        [
            (value, kind)
            for kind in groups["identifiers"]
            if kind in given
            for value in values(kind)
        ],
    )


def _built_names(parts: list[list[str]]) -> list[str]:
    """Join the first value of each part, then try each other value in its part's place."""
    firsts = [values[0] for values in parts]
    names = (
        " ".join([*firsts[:at], value, *firsts[at + 1 :]])
        for at, values in enumerate(parts)
        for value in values
    )
    return list(dict.fromkeys(names))
