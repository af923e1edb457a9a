"""Join the entries of one list by the links that name them."""

from ...schemas.entities import Link
from .entries import Entry, joined
from .plain_entries import PlainEntry, as_entry

OPPOSITES = {
    "owned_by": "owns",
    "owns": "owned_by",
    "directed_by": "directs",
    "directs": "directed_by",
}


def resolve_links(entries: dict[str, Entry | PlainEntry]) -> None:
    """Give each link the other entry's id and name, and that entry the link's opposite."""

    def opened(key: str) -> Entry | None:
        if (entry := entries.get(key)) is not None:
            entries[key] = entry = as_entry(entry)
        return entry

    stated = [(as_entry(one), dict.fromkeys(one.links)) for one in entries.values() if one.links]
    needs_names = any(not one.id for _, some in stated for one in some)
    by_name = _by_name([*filter(None, map(opened, entries))]) if needs_names else {}
    for entry, _ in stated:
        entry.links = []
    for entry, links in stated:
        for link in links:
            other = opened(link.id) if link.id else by_name.get(_key(link.name or ""))
            if other is None:
                # An id that the list lacks is all that is known of that party.
                entry.links.append(_to(link, link.kind, None, link.name or link.id))
            elif other is not entry:
                opposite = OPPOSITES.get(link.kind, link.kind)
                entry.links.append(_to(link, link.kind, other.id, _name(other)))
                other.links.append(_to(link, opposite, entry.id, _name(entry)))


def _to(link: Link, kind: str, other_id: str | None, name: str | None) -> Link:
    return link.model_copy(update={"kind": kind, "id": other_id, "name": name})


def _name(entry: Entry) -> str | None:
    return next((joined(name) for name in entry.names + entry.aliases if name.strip()), None)


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _by_name(entries: list[Entry]) -> dict[str, Entry | None]:
    """A main name goes before an alias, and a name that two entries have points to neither."""
    found: dict[str, Entry | None] = {}
    for main in (False, True):
        tier: dict[str, Entry | None] = {}
        for entry in entries:
            for key in filter(None, map(_key, entry.names if main else entry.aliases)):
                tier[key] = entry if tier.get(key, entry) is entry else None
        found |= tier
    return found
