"""How commands write: JSON Lines when piped, tables on a terminal, remarks on standard error."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from typing import TypeVar

import orjson
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

# Markup is off so that brackets in a user's text stay text.
console = Console(markup=False, highlight=False, emoji=False)
stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

_Item = TypeVar("_Item")
_ROWS_PER_TABLE = 200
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


def print_rows(new_table: Callable[[], Table], groups: Iterable[Sequence[Sequence[Text]]]) -> bool:
    """Print groups of rows as they come, in tables of a few pages. Say whether there were any."""
    table, printed = new_table(), False
    for group in groups:
        if table.row_count >= _ROWS_PER_TABLE:
            _print_above_bars(table)
            table = new_table()
        for row in group:
            table.add_row(*row)
            printed = True
    if printed:
        _print_above_bars(table)
    return printed


def _print_above_bars(table: Table) -> None:
    hide_bars()
    console.print(table)
    if _bars.tasks:
        _bars.start()


# Left to itself, it would capture standard output and send the results to the terminal.
_bars = Progress(
    TextColumn("{task.description}", markup=False),
    BarColumn(bar_width=24),
    TextColumn("{task.fields[count]}"),
    TimeElapsedColumn(),
    TimeRemainingColumn(compact=True),
    console=stderr,
    transient=True,
    redirect_stdout=False,
)


def _shows_bars() -> bool:
    # A bar would draw over input that is being typed or pasted.
    return stderr.is_interactive and not ("-" in sys.argv and sys.stdin.isatty())


def hide_bars() -> None:
    """Clear the progress bars and bring the cursor back."""
    if _bars.live.is_started:
        _bars.stop()


@contextmanager
def busy(description: str, total: int | None = None) -> Generator[Callable[[], None]]:
    """Show a bar on standard error, if that is a terminal. Yield a function that counts a step."""
    if not _shows_bars():
        yield lambda: None
        return
    task, done = _bars.add_task(plain(description).plain, total=total, count=""), 0
    out_of = f" of {total:,}" if total else ""

    def step() -> None:
        nonlocal done
        done += 1
        _bars.update(task, completed=done, count=f"{done:,}{out_of}")

    try:
        _bars.start()
        yield step
    finally:
        _bars.remove_task(task)
        if not _bars.tasks:
            hide_bars()


def counted(items: Iterable[_Item], step: Callable[[], None]) -> Iterator[_Item]:
    """Count each item when the one after it is asked for."""
    for item in items:
        yield item
        step()


def progress(items: Iterable[_Item], description: str, total: int | None = None) -> Iterable[_Item]:
    """Show a bar until the items run out. So of work in batches, give it what comes out."""
    if not _shows_bars():
        return items
    size = len(items) if isinstance(items, Sized) else None
    return _tracked(items, description, total or size)


def _tracked(items: Iterable[_Item], description: str, total: int | None) -> Iterator[_Item]:
    with busy(description, total) as step:
        yield from counted(items, step)
