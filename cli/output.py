"""How commands write: JSON Lines when piped, tables on a terminal, remarks on standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

import orjson
from rich.console import Console
from rich.progress import Progress
from rich.text import Text

EXIT_ROWS_REFUSED = 3

# Markup is off so that brackets in a user's text stay text.
console = Console(markup=False, highlight=False, emoji=False)
stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

_Item = TypeVar("_Item")
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F)], " ")


def on_terminal() -> bool:
    """Say whether a person is reading standard output."""
    return sys.stdout.isatty()


def write_json(row: object) -> None:
    """Write one line of JSON from plain values or schema objects."""
    line = orjson.dumps(
        row, default=lambda model: model.model_dump(), option=orjson.OPT_APPEND_NEWLINE
    )
    sys.stdout.buffer.write(line)


def plain(text: str) -> Text:
    """Make a user's text safe for a terminal, keeping every offset."""
    return Text(text.translate(_CONTROLS))


def highlighted(text: str, positions: Iterable[int | None]) -> Text:
    """Light up the aligned letters of a long form."""
    shown = plain(text)
    for position in positions:
        if position is not None:
            shown.stylize("bold underline yellow", position, position + 1)
    return shown


def remark(message: str) -> None:
    """Tell the user something without disturbing the results."""
    stderr.print(plain(message))


def busy(description: str) -> AbstractContextManager[object]:
    """Show a spinner on standard error, if that is a terminal, round work of unknown length."""
    return stderr.status(description) if stderr.is_terminal else nullcontext()


def progress(items: Iterable[_Item], description: str, total: int | None = None) -> Iterable[_Item]:
    """Show a progress bar on standard error, if that is a terminal."""
    if not stderr.is_terminal:
        return items
    return _tracked(items, description, total)


def _tracked(items: Iterable[_Item], description: str, total: int | None) -> Iterator[_Item]:
    # Left to itself, the bar would capture standard output and send the results to the terminal.
    with Progress(console=stderr, transient=True, redirect_stdout=False) as bar:
        yield from bar.track(items, total=total, description=description)
