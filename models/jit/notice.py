"""Say why a machine's first run stalls: as a line on standard error, or in a worker's log."""

import logging
from functools import cache
from typing import Any

from numba.core import event

NOTICE = "Compiling the inner loops. This can take a minute or two, on the first run only."


class _Listener(event.Listener):
    """numba calls it only for a function that its cache lacks."""

    def __init__(self) -> None:
        self._told = False

    def on_start(self, event: Any) -> None:
        if not self._told and event.data["dispatcher"].__module__.startswith("acrostream."):
            self._told = True
            logging.getLogger("acrostream").warning(NOTICE)

    def on_end(self, event: Any) -> None:
        pass


@cache
def announce_compiling() -> None:
    """Give the notice, once in a process, if any of our functions has to be compiled."""
    numba_events: Any = event
    numba_events.register("numba:compile", _Listener())
