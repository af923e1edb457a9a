"""Inspect and correct the stored expansion index."""

from collections.abc import Iterable
from typing import NamedTuple

from ...models.expansion.short_forms import short_key
from ...models.expansion.spellings import same_long
from ...models.expansion.starter import starter_choices
from ...readers.corpora import document_ids
from ...schemas.errors import InputError
from ...storage.senses import SenseIndex
from ...storage.store import Store
from ...storage.watchlist import Watchlist
from .listed import Listed
from .prepared import lookup_of


class SenseReport(NamedTuple):
    """One sense, how often it was taught, and by what."""

    long: str
    times: int
    kinds: list[str]
    documents: list[str]


def count_index(store: Store) -> dict[str, int]:
    """Count acronyms, senses and examples."""
    index = SenseIndex(store)
    sizes = [len(entry.senses) for _, entry in index.entries() if entry.senses]
    return {"acronyms": len(sizes), "senses": sum(sizes), "examples": index.examples.size()}


def report_senses(store: Store, short: str) -> tuple[list[SenseReport], list[str]]:
    """Return an acronym's senses, commonest first, and the long forms that were removed."""
    index = SenseIndex(store)
    entry = index.entry(short)
    documents = index.examples.field("document", [s.example for s in entry.supports()])
    reports = [
        SenseReport(
            sense.long,
            round(sense.count),
            sorted({support.kind for support in sense.supports}),
            sorted({documents[s.example] for s in sense.supports if s.example in documents}),
        )
        for sense in sorted(entry.senses, key=lambda sense: -sense.count)
    ]
    return reports, list(entry.removed)


def remove_sense(store: Store, short: str, long: str) -> int:
    """Remove a sense, taught, listed or shipped, and return the observations erased."""
    index, watchlist = SenseIndex(store), Watchlist(store)
    snapshot = watchlist.live() if watchlist.pointer() else None
    listed = Listed(lookup_of(snapshot)).choices(short_key(short), None)
    longs = [support.long for support in index.entry(short).supports()]
    for choices in filter(None, (listed, starter_choices(short_key(short)))):
        longs += [sense.long for sense in choices.senses]
    if not any(same_long(long, known) for known in longs):
        raise InputError(f"{short} has no such sense; see `acrostream corpus show {short}`")
    return index.remove(short, long)


def forget_sources(store: Store, names: Iterable[str], encoding: str | None) -> int:
    """Erase what some documents, files or folders taught, and return the observations erased."""
    keys = {key for name in names for key in (name, *document_ids(name, encoding=encoding))}
    return SenseIndex(store).forget(keys)
