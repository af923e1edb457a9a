"""A version of the watchlist that no store holds."""

from collections.abc import Iterable
from pathlib import Path

from ...readers.files import Notify
from ...storage.watchlist import Snapshot
from ..runtime.garbage import collector_paused


@collector_paused()
def read_snapshot(
    paths: Iterable[str | Path], encoding: str | None = None, *, notify: Notify | None = None
) -> Snapshot:
    """Read list files, storing nothing."""
    from ...readers.lists import read_lists  # A worker never needs the readers.

    return Snapshot.from_entities(read_lists(paths, notify=notify, encoding=encoding))
