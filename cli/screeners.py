"""Open the screener that a command's options ask for."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..engine import Screener
from ..index.watchlist import Snapshot
from .output import remark, stderr


def open_screener(watchlists: Sequence[Path] | None, *, remember: bool, **options: Any) -> Screener:
    """Use just these files, or else the store. One run stays with one version of the lists."""
    with stderr.status("Preparing the watchlist"):
        if watchlists:
            return Screener.from_snapshot(Snapshot.from_files(watchlists, notify=remark), **options)
        return Screener.from_store(auto_refresh=False, remember=remember, **options)
