"""End a command quietly on Ctrl-C, wherever it arrives, or when nobody reads its output."""

import _thread
import io
import os
import select
import signal
import sys
import threading
from typing import NoReturn

_RETRY_SECONDS = 0.05


class Interruption:
    """Raises KeyboardInterrupt as Python does, and remembers that it did."""

    def __init__(self) -> None:
        self.happened = False
        # A shell starts background jobs with the signal ignored, and so it stays.
        self._is_ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler

    def listen(self) -> None:
        """Take over the signal."""
        if self._is_ours:
            signal.signal(signal.SIGINT, self._interrupt)
            sys.unraisablehook = _raise_again

    def stop_listening(self) -> None:
        """From now on the signal ends the process at once: nothing is left to tidy."""
        if self._is_ours:
            signal.signal(signal.SIGINT, signal.SIG_DFL)

    def _interrupt(self, *_: object) -> NoReturn:
        self.happened = True
        raise KeyboardInterrupt


def _raise_again(lost: "sys.UnraisableHookArgs") -> None:
    """In a finaliser or a callback from C, such as numba's, Python would print it and go on."""
    if isinstance(lost.exc_value, KeyboardInterrupt):
        threading.Timer(_RETRY_SECONDS, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(lost)


def end_when_output_closes() -> None:
    """For a command that may wait long between writes, and that has nothing to tidy."""
    closing = select.poll()
    try:
        closing.register(sys.stdout, select.POLLERR)
    except io.UnsupportedOperation:
        return

    def watch() -> None:
        closing.poll()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
