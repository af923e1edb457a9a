"""Read yente's queries, which are FollowTheMoney entities, as customer records."""

from typing import Annotated, Any, NamedTuple

from fastapi import HTTPException
from pydantic import Field

from ...readers.lists.ftm_properties import read_properties, screened_properties
from ...readers.lists.vocabulary import vocabulary
from ...schemas.errors import InputError
from ...schemas.inputs import CustomerRecord, Id, Input, Values

MAX_QUERIES = 100
_BROAD_SCHEMATA = ("Thing", "Vehicle")


class Query(Input):
    """A party to match. Properties that screening has no use for are dropped."""

    id: Id | None = Field(default=None, description="Echoed in the answer.")
    kind: Annotated[
        str, Field(alias="schema", description="Such as `Person`, `Company` or `Thing`.")
    ]
    properties: dict[str, Any] = Field(description="Values by FollowTheMoney property.")


class MatchRequest(Input):
    """The parties to match."""

    queries: dict[Id, Query] = Field(description="Up to 100, under keys of your choice.")
    weights: dict[str, float] | None = Field(default=None, description="Ignored.")
    config: dict[str, Any] | None = Field(default=None, description="Must be empty.")


class _Properties(Input):
    properties: dict[str, Values]


class ReadQuery(NamedTuple):
    """A query's record, and the query as it is echoed."""

    record: CustomerRecord
    echo: dict[str, Any]


def read_query(key: str, query: Query) -> ReadQuery:
    """Raise status 400 if the query cannot be screened."""
    types = vocabulary("ftm")["types"] | dict.fromkeys(_BROAD_SCHEMATA)
    if query.kind not in types:
        schemata = ", ".join(types)
        raise HTTPException(400, f"query {key}: the schema must be one of {schemata}")
    used = screened_properties() | {"address"}
    try:
        given = {name: value for name, value in query.properties.items() if name in used}
        properties = _Properties.parse({"properties": given}).properties
        party = read_properties(properties, properties.__getitem__)
        if party.built_names:
            properties["name"] = party.built_names
        names = list(
            dict.fromkeys(party.names + party.built_names + party.aliases + party.weak_aliases)
        )
        if not names and not party.identifiers:
            raise InputError("needs a name, name parts or an identifier")
        record = CustomerRecord.parse(
            {
                "id": query.id or key,
                "name": names[0] if names else "",
                "type": types[query.kind] or None,
                "aliases": names[1:],
                "country": party.countries,
                "addresses": properties.get("address"),
                "birth_date": party.birth_dates,
                "identifiers": [{"value": v, "kind": kind} for v, kind in party.identifiers],
            }
        )
    except InputError as error:
        raise HTTPException(400, f"query {key}: {error}") from None
    return ReadQuery(record, {"id": query.id, "schema": query.kind, "properties": properties})
