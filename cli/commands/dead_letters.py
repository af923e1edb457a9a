"""acrostream dead-letters"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from ..stream_options import Since, Until, check_period

if TYPE_CHECKING:
    from ...streams.audit.dead_letters import Found

app = typer.Typer(add_completion=False, no_args_is_help=True)

EventIds = Annotated[
    list[str] | None, typer.Argument(help="Event ids, or their first characters. By default, all.")
]
Reasons = Annotated[
    list[str] | None, typer.Option("--reason", help="Only this reason, such as engine_error.")
]


@dataclass
class _Selection:
    """The dead letters that a command line picks, and the problems met on the way."""

    event_ids: list[str]
    reasons: list[str]
    since: datetime | None
    until: datetime | None
    problems: list[str] = field(default_factory=list[str])

    def __post_init__(self) -> None:
        from typing import get_args

        from ...streams.delivery.decoding import Reason

        check_period(self.since, self.until)
        if not set(self.reasons) <= set(get_args(Reason)):
            raise typer.BadParameter(f"--reason is one of {', '.join(get_args(Reason))}")

    def __iter__(self) -> Iterator["Found"]:
        from ...streams.audit.dead_letters import read_dead_letters
        from ...streams.kafka import Reader, Record, Topics

        def on_unreadable(record: Record) -> None:
            self.problems.append(
                f"partition {record.partition}, offset {record.offset}: not a dead letter"
            )

        unseen = set(self.event_ids)
        with Reader() as reader:
            for found in read_dead_letters(
                reader,
                Topics.load(),
                since=self.since,
                until=self.until,
                on_unreadable=on_unreadable,
            ):
                named = {
                    start for start in self.event_ids if found.letter.event_id.startswith(start)
                }
                has_reason = not self.reasons or found.letter.reason in self.reasons
                if has_reason and (named or not self.event_ids):
                    unseen -= named
                    yield found
        self.problems += [f"{start}: no such dead letter" for start in sorted(unseen)]

    def finish(self) -> None:
        from ..output import EXIT_ROWS_REFUSED, remark

        for problem in self.problems:
            remark(problem)
        if self.problems:
            raise typer.Exit(EXIT_ROWS_REFUSED)


@app.callback()
def dead_letters() -> None:
    """Look at the inputs that got no event, and send them again."""


@app.command("list")
def list_letters(
    event_ids: EventIds = None, reasons: Reasons = None, since: Since = None, until: Until = None
) -> None:
    """Print dead letters, each once.

    Example: acrostream dead-letters list --since 24h
    """
    from rich.table import Column, Table

    from ..output import console, on_terminal, plain, remark, write_json

    selection = _Selection(event_ids or [], reasons or [], since, until)
    headings = ("Event id", "Input", "Origin", "Reason", "Detail")
    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None)
    for letter, _ in selection:
        if on_terminal():
            place = letter.origin
            origin = f"{place.topic} {place.partition}:{place.offset}" if place else ""
            cells = (letter.event_id[:12], letter.id or "", origin, letter.reason, letter.detail)
            table.add_row(*map(plain, cells))
        else:
            write_json(letter)
    if table.rows:
        console.print(table)
    elif on_terminal():
        remark("No dead letters.")
    selection.finish()


@app.command()
def replay(
    event_ids: EventIds = None, reasons: Reasons = None, since: Since = None, until: Until = None
) -> None:
    """Send the inputs of dead letters to their topics again, with the same keys and bytes.

    A letter that was cut is read whole from its origin. Tombstones are sent only when picked by
    id or reason. Letters stay on their topic, so a second replay sends them a second time.

    Example: acrostream dead-letters replay --reason engine_error --since 2h
    """
    from ...schemas.errors import InputError
    from ...schemas.events import content_hash
    from ...streams.audit.dead_letters import original_message
    from ...streams.kafka import BlockingPublisher, Reader, Topics
    from ..output import on_terminal, progress, remark, write_json

    selection = _Selection(event_ids or [], reasons or [], since, until)
    topics = Topics.load()
    sent: set[str] = set()
    tombstones = 0
    with Reader() as sources, BlockingPublisher() as publisher:
        for found in progress(selection, "Replaying"):
            letter = found.letter
            if letter.reason == "tombstone" and not (event_ids or reasons):
                tombstones += 1
                continue
            try:
                message = original_message(found, sources, topics)
            except InputError as error:
                selection.problems.append(f"{letter.event_id}: not replayed: {error}")
                continue
            # An input that failed again after an earlier replay has two letters.
            if (content := content_hash(repr(message))) not in sent:
                publisher.publish([message])
                sent.add(content)
                if not on_terminal():
                    write_json(
                        {"event_id": letter.event_id, "id": letter.id, "topic": message.topic}
                    )
    left = f" Left {tombstones:,} tombstones: see --reason tombstone." if tombstones else ""
    remark(f"Replayed {len(sent):,} inputs.{left}")
    selection.finish()
