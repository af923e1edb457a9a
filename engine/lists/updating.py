"""Fetch lists from their publishers and make the good ones live."""

import hashlib
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from ...readers.files.rows import Notify, stay_silent
from ...readers.lists.download import Downloader, DownloadError
from ...readers.lists.publishers import Feed, RemoteFile
from ...readers.lists.reading import gather_lists
from ...schemas.errors import InputError
from ...schemas.settings.lists import ListSettings
from ...storage.watchlist.changes import refuse_shrinkage
from ...storage.watchlist.pointer import ListInfo
from ...storage.watchlist.snapshot import PackedList, pack_lists
from ...storage.watchlist.watchlist import Prepare, Watchlist
from ..runtime.garbage import collector_paused

_READER = 2
"""Raised when the readers take more from the same files, which are then fetched again."""


class Outcome(NamedTuple):
    """What an update did to one list."""

    list: str
    result: Literal["changed", "unchanged", "failed"]
    entities: int
    """In the list that is live afterwards."""
    reason: str | None = None


def update_lists(
    watchlist: Watchlist,
    feeds: Iterable[Feed],
    settings: ListSettings,
    *,
    encoding: str | None = None,
    force: bool = False,
    prepare: Prepare | None = None,
    notify: Notify = stay_silent,
) -> list[Outcome]:
    """Update each list. A failure is recorded in the store, and holds up no other list.

    The changed lists go live together, so one rollback undoes the round.
    """
    outcomes: list[Outcome] = []
    fetched: list[PackedList] = []
    with Downloader(settings) as downloader:
        for feed in feeds:
            pointer = watchlist.pointer()
            old = pointer.list_named(feed.name) if pointer else None
            size = old.entities if old else 0
            trusted = old if old and not force and watchlist.is_intact(old) else None
            try:
                new = _fetch(downloader, feed, trusted, force, notify, encoding)
                if new and not force:
                    refuse_shrinkage(old, new.info, settings.list_max_shrink)
            except (DownloadError, InputError, OSError) as error:
                watchlist.record_failure(feed.name, str(error))
                outcomes.append(Outcome(feed.name, "failed", size, str(error)))
                continue
            if new:
                fetched.append(new)
            elif old:
                watchlist.record_check(old)
            if new and not (old and old.digest == new.info.digest):
                outcomes.append(Outcome(feed.name, "changed", new.info.entities))
            else:
                outcomes.append(Outcome(feed.name, "unchanged", size))
    if fetched:
        watchlist.load_packed(fetched, force=force, prepare=prepare)
    return outcomes


@collector_paused()
def _fetch(
    downloader: Downloader,
    feed: Feed,
    old: ListInfo | None,
    force: bool,
    notify: Notify,
    encoding: str | None,
) -> PackedList | None:
    """Return the list, or None if the server says that none of its files has changed."""
    known = old.validators if old else {}
    with TemporaryDirectory(prefix="acrostream-") as temporary:
        folder = Path(temporary)
        answers = {
            remote: downloader.fetch(remote, folder, known.get(_key(remote), {}))
            for remote in feed.files
        }
        if not any(answer.changed for answer in answers.values()):
            return None
        for remote, answer in answers.items():
            if not answer.changed and answer.conditions:
                answers[remote] = downloader.fetch(remote, folder, {})

        def plain(message: str) -> str:
            return message.replace(str(folder / "_")[:-1], "")

        try:
            ((entities, released_on),) = gather_lists(
                [folder / feed.files[0].name],
                name=feed.name,
                encoding=encoding,
                notify=lambda message: notify(f"{feed.name}: {plain(message)}"),
                on_fault=(lambda fault: notify(f"{feed.name}: {plain(fault)}")) if force else None,
                own_layout=not feed.is_published,
            ).values()
        except InputError as error:
            raise InputError(plain(str(error))) from None
    if not entities:
        raise InputError("the list is empty; to take it out, use `watchlist remove`")
    (packed,) = pack_lists(entities, {feed.name: released_on})
    validators = {_key(remote): answer.conditions for remote, answer in answers.items()}
    return packed._replace(info=packed.info.model_copy(update={"validators": validators}))


def _key(remote: RemoteFile) -> str:
    """An address may hold a secret. A new release of ours may read the same file better."""
    text = f"{version('acrostream')} {_READER} {remote.url}"
    return hashlib.sha256(text.encode()).hexdigest()[:16]
