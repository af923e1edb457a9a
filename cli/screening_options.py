"""The options that the commands which screen share, and the screener that they ask for."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .output import busy, remark

if TYPE_CHECKING:
    from ..engine import Screener

BATCH = 256

WatchlistOption = Annotated[
    list[Path] | None, typer.Option(help="Use this list file, not the store. Repeatable.")
]


def open_screener(
    watchlists: Sequence[Path] | None, *, remember: bool, **options: Any
) -> "Screener":
    """Use just these files, or else the store. One run stays with one version of the lists."""
    with busy("Preparing the watchlist"):
        from ..engine import Screener
        from ..index.watchlist import Snapshot

        if watchlists:
            return Screener.from_snapshot(Snapshot.from_files(watchlists, notify=remark), **options)
        return Screener.from_store(auto_refresh=False, remember=remember, **options)
