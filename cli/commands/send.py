"""acrostream send"""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ...streams.kafka import Message

app = typer.Typer(add_completion=False)

_BATCH_MESSAGES = 1000
_BATCH_BYTES = 4_000_000
_ROWS_SNIFFED = 20


class Kind(StrEnum):
    """What a file holds."""

    RECORDS = "records"
    DOCUMENTS = "documents"


@app.command()
def send(
    file: Annotated[Path, typer.Argument(help="What `screen` or `expand` would read; - is stdin.")],
    kind: Annotated[
        Kind | None, typer.Option("--as", help="Unset, JSON with text or html means documents.")
    ] = None,
    rate: Annotated[float | None, typer.Option(min=0.001, help="Most messages a second.")] = None,
) -> None:
    """Write a file's customers to customer-records, or its documents to documents.

    Example: acrostream send customers.csv --rate 100
    """
    import time

    from ...schemas.inputs import CustomerRecord, Document
    from ...streams.kafka import BlockingPublisher, BrokerError, Message, Topics
    from ..output import EXIT_ROWS_REFUSED, on_terminal, progress, remark, write_json

    topics = Topics.load()
    sent = refused = 0

    def messages(path: Path, kind: Kind, topic: str) -> Iterator[Message]:
        nonlocal refused
        for row in progress(_inputs(path, kind), f"Sending to {topic}"):
            if isinstance(row, CustomerRecord | Document):
                value = row.model_dump_json(exclude_defaults=True).encode()
                yield Message(topic, row.id.encode(), value)
            else:
                refused += 1
                remark(str(row))

    with _rereadable(file, needed=kind is None) as path, BlockingPublisher() as publisher:
        kind = kind or _sniff(path)
        topic = topics.documents if kind is Kind.DOCUMENTS else topics.customer_records
        publisher.connect([topic])
        most = max(1, min(_BATCH_MESSAGES, int(rate / 20))) if rate else _BATCH_MESSAGES
        started = time.monotonic()
        try:
            for batch in _batches(messages(path, kind, topic), most):
                if rate:
                    time.sleep(max(0, started + sent / rate - time.monotonic()))
                publisher.publish(batch)
                sent += len(batch)
        except (Exception, KeyboardInterrupt) as error:
            more = ", and perhaps some after them" if isinstance(error, BrokerError) else ""
            if sent or more:
                remark(f"Stopped early. The first {sent:,} {kind} were sent{more}.")
            raise
    if not on_terminal():
        write_json({"topic": topic, "sent": sent, "refused": refused})
    remark(f"Sent {sent:,} {kind} to {topic}" + (f"; refused {refused:,}." if refused else "."))
    if refused:
        raise typer.Exit(EXIT_ROWS_REFUSED)


@contextmanager
def _rereadable(file: Path, *, needed: bool) -> Generator[Path]:
    """A pipe can be read only once, so it is copied to a private file."""
    import shutil
    import sys
    import tempfile

    is_stdin = str(file) == "-"
    if not needed or not (is_stdin or file.is_fifo() or file.is_char_device()):
        yield file
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        with path.open("wb") as copy:
            if is_stdin:
                shutil.copyfileobj(sys.stdin.buffer, copy)
            else:
                with file.open("rb") as pipe:
                    shutil.copyfileobj(pipe, copy)
        yield path


def _sniff(path: Path) -> Kind:
    from itertools import islice

    from ...index.files import Row
    from ...index.files.json_rows import holds_json, json_rows
    from ...index.files.source import open_source

    if path.is_dir():
        return Kind.DOCUMENTS
    with open_source(path) as source:
        rows = islice(json_rows(source), _ROWS_SNIFFED) if holds_json(source) else ()
        fields = {name for row in rows if isinstance(row, Row) for name in row.fields}
    has_body = bool(fields & {"text", "html"})
    if has_body and "name" in fields:
        raise typer.BadParameter(
            "the rows have both a name and a text: give --as records|documents"
        )
    return Kind.DOCUMENTS if has_body else Kind.RECORDS


def _inputs(path: Path, kind: Kind) -> Iterator[object]:
    """Yield inputs, and for each row that is none, its refusal."""
    from ...index.corpora import Material, read_documents
    from ...index.customer_files import read_customers
    from ..output import remark

    if kind is Kind.RECORDS:
        return read_customers(path, notify=remark)
    items = read_documents(path, notify=remark)
    return (item.document if isinstance(item, Material) else item for item in items)


def _batches(messages: Iterator["Message"], most: int) -> Iterator[list["Message"]]:
    batch: list[Message] = []
    size = 0
    for message in messages:
        batch.append(message)
        size += len(message.value or b"")
        if len(batch) >= most or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
