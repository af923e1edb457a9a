"""List entries as yente shows them, under ids that are unique across lists."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from ...readers.lists.vocabulary import vocabulary
from ...schemas.entities import Entity, Link
from ...schemas.events import content_hash
from ...schemas.matches import Evidence, Match, MatchMethod
from ...storage.watchlist import Snapshot

_SCHEMATA = {
    "person": "Person",
    "organization": "Organization",
    "vessel": "Vessel",
    "aircraft": "Airplane",
    None: "LegalEntity",
}
# By a link's kind: the property that holds it, its schema, and the names of this end and the other.
_EDGES = {
    "owned_by": ("ownershipAsset", "Ownership", "asset", "owner"),
    "owns": ("ownershipOwner", "Ownership", "owner", "asset"),
    "directed_by": ("directorshipOrganization", "Directorship", "organization", "director"),
    "directs": ("directorshipDirector", "Directorship", "director", "organization"),
    "family": ("familyPerson", "Family", "person", "relative"),
    "linked_to": ("unknownLinkTo", "UnknownLink", "subject", "object"),
}
_REFERENT = "opensanctions:"


class YenteEntity(BaseModel):
    """A list entry as a FollowTheMoney entity."""

    model_config = ConfigDict(serialize_by_alias=True)

    id: str = Field(description="The publisher's, or `LIST:ID`.")
    caption: str = Field(description="The main name.")
    kind: Annotated[str, Field(alias="schema", description="Such as `Person`.")]
    properties: dict[str, list["str | YenteEntity"]] = Field(description="Values by property.")
    datasets: list[str] = Field(description="The lists that it is on.")
    referents: list[str] = Field(default_factory=list[str], description="Its other ids.")
    target: bool = Field(default=True, description="False for a mere relative, owner or the like.")
    first_seen: None = Field(default=None, description="Always null.")
    last_seen: None = Field(default=None, description="Always null.")
    last_change: None = Field(default=None, description="Always null.")


class Explanation(BaseModel):
    """What one field added to the score, or cost it."""

    score: float = Field(description="Its effect on the score.")
    detail: str = Field(description="Why.")
    query: str | None = Field(default=None, description="The query's value.")
    candidate: str | None = Field(default=None, description="The entry's value.")


class YenteResult(YenteEntity):
    """An entry that a query resembles. `method` and `evidence` are acrostream's own."""

    score: float = Field(description="From 0 to 1.")
    match: bool = Field(description="Whether it reaches `threshold`.")
    explanations: dict[str, Explanation] = Field(description="The score's parts.")
    method: MatchMethod = Field(description="How it was found.")
    evidence: Evidence = Field(description="Why it matched.")


def schema_of(entity: Entity) -> str:
    """Name an entry's FollowTheMoney schema."""
    return _SCHEMATA[entity.type]


def qualified_id(entity: Entity) -> str:
    """Return the id that stays the same whatever other lists are live."""
    return f"{entity.list}:{entity.id}"


class Directory:
    """The entries of one version by id."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._entities = snapshot.entities

    def get(self, entity_id: str) -> Entity | None:
        """Find an entry by its qualified id, or by its own if no other list shares that."""
        lists = self._entities.lists
        for name, entries in lists.items():
            if entity_id.startswith(f"{name}:") and (
                one := entries.find(entity_id[len(name) + 1 :])
            ):
                return one
        found = [one for entries in lists.values() if (one := entries.find(entity_id))]
        return found[0] if len(found) == 1 else None

    def id_of(self, entity: Entity) -> str:
        """Return an entry's own id, qualified with its list if it is shared."""
        return entity.id if self.get(entity.id) == entity else qualified_id(entity)

    def entity(self, entity: Entity, *, nested: bool = False) -> YenteEntity:
        """Show an entry; if `nested`, with its listing and the entries that it is linked to."""
        fields = self._fields(entity)
        if nested and entity.listed_on:
            listing = {"program": list(entity.programs), "listingDate": [entity.listed_on]}
            sanction = _adjacent(entity, "Sanction", listing | {"entity": [fields["id"]]})
            fields["properties"]["sanctions"] = [sanction]
        for link in entity.links if nested else ():
            name, schema, near, far = _EDGES.get(link.kind, _EDGES["linked_to"])
            ends = {near: [fields["id"]], far: [self._other(entity, link)]}
            share = [] if link.share is None else [f"{link.share:g}"]
            notes = {"role": [link.role] if link.role else [], "percentage": share}
            status = {"status": ["former"] if link.former else []}
            edge = _adjacent(entity, schema, ends | notes | status)
            fields["properties"].setdefault(name, []).append(edge)
        return YenteEntity.model_validate(fields)

    def _other(self, entity: Entity, link: Link) -> dict[str, Any]:
        if link.id and (other := self.get(f"{entity.list}:{link.id}")):
            return self._fields(other)
        name = link.name or ""
        return _adjacent(entity, "LegalEntity", {"name": [name]}) | {"caption": name}

    def result(self, entity: Entity, match: Match, threshold: float) -> YenteResult:
        """Show an entry with its score."""
        explanations: dict[str, Explanation] = {}
        for factor in match.evidence.factors:
            feature = f"{factor.field}_match"
            if shown := explanations.get(feature):
                shown.score = round(shown.score + factor.effect, 4)
                shown.detail += f"; {factor.detail}"
            else:
                explanations[feature] = Explanation(score=factor.effect, detail=factor.detail)
        if names := explanations.get("name_match"):
            names.query, names.candidate = match.evidence.query, match.name
        scored = {"score": match.score, "match": match.score >= threshold}
        reasons = {"explanations": explanations, "method": match.method, "evidence": match.evidence}
        return YenteResult.model_validate(self._fields(entity) | scored | reasons)

    def _fields(self, entity: Entity) -> dict[str, Any]:
        properties = {
            "name": [entity.name],
            "alias": list(entity.aliases),
            "weakAlias": list(entity.weak_aliases),
            "country": list(entity.countries),
            "birthDate": list(entity.birth_dates),
            "program": list(entity.programs),
            "topics": list(entity.topics),
            "address": list(entity.addresses),
            "notes": list(entity.remarks),
            "createdAt": [entity.listed_on] if entity.listed_on else [],
            "sourceUrl": [entity.url] if entity.url else [],
        }
        kinds = vocabulary("ftm")["properties"]["identifiers"]
        usual = "idNumber" if entity.type == "person" else "registrationNumber"
        for number in entity.identifiers:
            kind = number.kind if number.kind and number.kind in kinds else usual
            kind = "email" if "@" in number.value else kind
            properties.setdefault(kind, []).append(number.value)
        return {
            "id": self.id_of(entity),
            "caption": entity.name,
            "schema": schema_of(entity),
            "properties": {name: values for name, values in properties.items() if values},
            "datasets": [entity.list],
            "referents": [
                referent
                for one in entity.references
                if (referent := one.removeprefix(_REFERENT)) not in (one, entity.id)
            ],
            "target": entity.target,
        }


def _adjacent(entity: Entity, schema: str, properties: dict[str, Any]) -> dict[str, Any]:
    """Make an entity that exists only inside an entry's answer."""
    return {
        "id": content_hash(qualified_id(entity), schema, properties),
        "caption": schema,
        "schema": schema,
        "properties": {name: values for name, values in properties.items() if values},
        "datasets": [entity.list],
        "target": False,
    }
