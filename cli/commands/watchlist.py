"""`acrostream watchlist`: load, update and inspect the lists in the store."""

import signal
import sys
import time
from collections.abc import Generator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..output import busy, progress, remark
from ..refusals import Refusals
from ..stores import default_store
from ..times import Every

if TYPE_CHECKING:
    from ...readers.lists.publishers import Feed
    from ...schemas.settings.groups import Settings
    from ...storage.watchlist import Snapshot, Watchlist
    from ...storage.watchlist.watchlist import Prepare

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    help="Load, update and inspect the lists in the store.\n\n"
    "Example: acrostream watchlist update ofac-sdn un",
)

_Force = Annotated[
    bool, typer.Option("--force", help="Accept a list that is truncated or has shrunk sharply.")
]
_RETRY_SECONDS = 300


@app.command()
def load(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH", help="Files, folders or -.")],
    name: Annotated[
        str | None,
        typer.Option("--list", help="Its name. Default: the publisher's, or the file's stem."),
    ] = None,
    force: _Force = False,
) -> None:
    """Read list files and make them live, replacing only the lists of the same names.

    Example: acrostream watchlist load sdn.csv our-own-list.xlsx
    """
    from ...engine.runtime.garbage import collector_paused
    from ...readers.lists.reading import gather_lists
    from ...schemas.settings.groups import Settings
    from ...storage.watchlist.snapshot import pack_lists
    from ..views.watchlist import show_status

    faults = Refusals("forced past")
    settings = Settings()
    with _opened(settings) as (watchlist, indexing), collector_paused():
        with busy("Reading"):
            on_fault = faults if force else None
            lists = gather_lists(
                paths, name=name, notify=remark, on_fault=on_fault, encoding=settings.encoding
            )
        before = watchlist.pointer() if not force else None
        entities = [entity for read in lists.values() for entity in read.entities]
        if entities:
            packed = pack_lists(entities, {name: read.released_on for name, read in lists.items()})
            after = watchlist.load_packed(packed, force=force, prepare=indexing)
            if before and before.version == after.version:
                remark("Nothing changed: the version stays, with a new check time.")
                _index(settings, watchlist.live())  # A new release needs a new index.
        for emptied in (name for name, read in lists.items() if not read.entities):
            watchlist.remove(emptied, prepare=indexing)
            remark(f"The list {emptied} is empty, and is taken out.")
        show_status(watchlist)
    faults.finish()


@app.command()
def update(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="LIST",
            help="ofac-sdn, ofac-non-sdn, un, eu, uk, us-csl, au, ca, opensanctions, "
            "or a name in ACROSTREAM_LIST_URLS.",
        ),
    ],
    url: Annotated[str | None, typer.Option(help="Fetch the one list from here instead.")] = None,
    every: Every = None,
    force: _Force = False,
) -> None:
    """Fetch lists from their publishers. If one fails, its last good copy stays live.

    Example: acrostream watchlist update ofac-sdn un eu uk --every 1h
    """
    from ...readers.lists.publishers import feed_of
    from ...schemas.errors import InputError, StoreUnavailableError
    from ...schemas.settings.groups import Settings

    if url and len(names) > 1:
        raise typer.BadParameter("it is for one list; see ACROSTREAM_LIST_URLS", param_hint="--url")
    if every and force:
        raise typer.BadParameter("it would switch the checks off for good", param_hint="--force")
    settings = Settings()
    feeds = [feed_of(name, settings.lists, url) for name in dict.fromkeys(names)]
    for terms in filter(None, (feed.terms for feed in feeds)):
        remark(terms)
    if every is None:
        raise typer.Exit(0 if _update_once(settings, feeds, force) else 1)
    # As a container's first process it would otherwise ignore the signal.
    signal.signal(signal.SIGTERM, _stop)
    while True:
        started = time.monotonic()
        try:
            done = _update_once(settings, feeds, force=False)
        except (StoreUnavailableError, InputError) as error:
            remark(f"error: {error}")
            done = False
        pause = every if done else min(every, _RETRY_SECONDS)
        time.sleep(max(started + pause - time.monotonic(), pause / 10))


@app.command()
def remove(
    name: Annotated[str, typer.Argument(metavar="LIST", help="Its name, as `status` shows it.")],
) -> None:
    """Take a list out of the live version.

    Example: acrostream watchlist remove us-csl
    """
    from ...schemas.settings.groups import Settings
    from ..views.watchlist import show_status

    with _opened(Settings()) as (watchlist, indexing):
        watchlist.remove(name, prepare=indexing)
        show_status(watchlist)


@app.command()
def status() -> None:
    """Show the live version and each list's size and age, and verify their checksums.

    Example: acrostream watchlist status
    """
    from ...schemas.errors import NoWatchlistError
    from ...storage.watchlist import Watchlist
    from ..views.watchlist import show_status

    with default_store() as store:
        watchlist = Watchlist(store)
        if watchlist.pointer() is None:
            for name, failed in watchlist.failures().items():
                remark(f"{name}: the last update failed: {failed.reason}")
            raise NoWatchlistError("no watchlist is loaded; run `acrostream watchlist load FILE`")
        if not show_status(watchlist):
            raise typer.Exit(1)


@app.command()
def show(
    name: Annotated[str, typer.Argument(metavar="LIST", help="A match's `list`.")],
    entity_id: Annotated[str, typer.Argument(metavar="ID", help="A match's `entity_id`.")],
    version: Annotated[
        str | None, typer.Option(help="An event's `watchlist_version`. Default: the live one.")
    ] = None,
) -> None:
    """Show a whole entry: its names, identifiers, addresses, remarks and links.

    Example: acrostream watchlist show ofac-sdn 306
    """
    from ...storage.watchlist import Watchlist
    from ..views.entries import show_entry

    with default_store() as store:
        show_entry(Watchlist(store).entry(name, entity_id, version))


@app.command()
def rollback() -> None:
    """Undo the last load, update or removal. Run it again to go further back.

    Example: acrostream watchlist rollback
    """
    from ...schemas.settings.groups import Settings
    from ..views.watchlist import show_status

    with _opened(Settings()) as (watchlist, indexing):
        watchlist.rollback(prepare=indexing)
        show_status(watchlist)


@contextmanager
def _opened(settings: "Settings") -> Generator[tuple["Watchlist", "Prepare"]]:
    from ...storage.store import open_store
    from ...storage.watchlist import Watchlist

    with open_store(settings) as store:
        watchlist = Watchlist(store, settings.lists)
        yield watchlist, _indexing(settings)


def _indexing(settings: "Settings") -> "Prepare":
    return partial(_index, settings)


def _index(settings: "Settings", snapshot: "Snapshot") -> None:
    """Index a version before it goes live, so that workers need not."""
    from ...engine.expansion.prepared import lookup_of
    from ...engine.screening import precompute
    from ...schemas.errors import ModelError

    try:
        with busy(f"Indexing {len(snapshot.entities):,} entries"):
            lookup_of(snapshot)
            precompute(settings, snapshot)
    except ModelError as error:
        # A list held back is worse than a cache that each worker must fill.
        remark(f"the names were not indexed in advance: {error}")


def _update_once(settings: "Settings", feeds: list["Feed"], force: bool) -> bool:
    from ...engine.lists.updating import update_lists
    from ..views.watchlist import show_outcomes

    with _opened(settings) as (watchlist, indexing):
        outcomes = update_lists(
            watchlist,
            progress(feeds, "Fetching", len(feeds)),
            settings.lists,
            encoding=settings.encoding,
            force=force,
            prepare=indexing,
            notify=remark,
        )
        show_outcomes(outcomes, watchlist.pointer())
    return all(outcome.result != "failed" for outcome in outcomes)


def _stop(*_: object) -> None:
    sys.exit(0)
