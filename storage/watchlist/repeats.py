"""Entries that one list repeats from another."""

from collections.abc import Sequence

from ...schemas.entities import Entity, FirstReading
from .entries import Entries, ListEntries


def is_repeated(entity: Entity) -> bool:
    """Say whether this is an entry of OFAC's, as a combined list repeats it under OFAC's id."""
    return bool(entity.datasets) and f"ofac:{entity.id}" in entity.references


def with_original_weakness(lists: Sequence[ListEntries]) -> Entries:
    """The US CSL drops OFAC's marks of weak aliases, so take them from OFAC's own list."""
    ofac = [one for one in lists if one.name.startswith("ofac")]
    return Entries(_with_marks(one, [own for own in ofac if own is not one]) for one in lists)


def _with_marks(entries: ListEntries, ofac: Sequence[ListEntries]) -> ListEntries:
    marked: dict[str, Entity] = {}
    for entity in filter(is_repeated, entries.with_ofac_reference() if ofac else ()):
        for original in (one.find(entity.id) for one in ofac):
            if original and not original.datasets:
                marked[entity.id] = _marked(entity, original)
    if not marked:
        return entries
    return ListEntries.of(entries.name, [marked.get(one.id, one) for one in entries])


def _marked(entity: Entity, original: Entity) -> Entity:
    weak = {*entity.weak_aliases, *original.weak_aliases} - {original.name, *original.aliases}
    names = entity.aliases + entity.weak_aliases
    aliases = tuple(name for name in names if name not in weak)
    if aliases == entity.aliases and weak.issuperset(entity.weak_aliases):
        return entity
    # Alert ids must not depend on which other lists are live.
    first = entity.first_reading or FirstReading()
    own = {"names": (entity.name, *entity.aliases), "weak_aliases": entity.weak_aliases}
    first = first.model_copy(update={k: v for k, v in own.items() if getattr(first, k) is None})
    weak_aliases = tuple(name for name in names if name in weak)
    return entity.model_copy(
        update={"aliases": aliases, "weak_aliases": weak_aliases, "first_reading": first}
    )
