"""`acrostream screen`: screen a file of customers, or one name."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..output import EXIT_ROWS_REFUSED, on_terminal, progress, remark, write_json

if TYPE_CHECKING:
    from ...index.files import RefusedRow
    from ...schemas.inputs import CustomerRecord

app = typer.Typer(add_completion=False)

_BATCH = 256
_FEW_RECORDS = 2_000
"""Up to here it is quicker to run CLSL on the listed names that come up than on all of them."""
_ONE = "With --name"


class Format(StrEnum):
    """How results are written."""

    JSON = "json"
    TABLE = "table"
    CSV = "csv"


class Party(StrEnum):
    """What a customer is."""

    PERSON = "person"
    ORGANIZATION = "organization"
    VESSEL = "vessel"
    AIRCRAFT = "aircraft"


@app.command()
def screen(
    source: Annotated[
        str | None,
        typer.Argument(metavar="INPUT", help="Customers as CSV, TSV, Excel or JSON (Lines), or -."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="Screen this one name and explain.")] = None,
    watchlist: Annotated[
        list[Path] | None, typer.Option(help="Use this list file, not the store. Repeatable.")
    ] = None,
    min_score: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Also show matches from this score. Changes no decision."),
    ] = None,
    output_format: Annotated[
        Format | None, typer.Option("--format", help="By default a table, or JSON Lines if piped.")
    ] = None,
    weak_aliases: Annotated[
        bool | None, typer.Option(help="Use the aliases that a list marks as weak (the default).")
    ] = None,
    party: Annotated[
        Party | None, typer.Option("--type", help="By default any.", rich_help_panel=_ONE)
    ] = None,
    alias: Annotated[
        list[str] | None, typer.Option(help="Another name. Repeatable.", rich_help_panel=_ONE)
    ] = None,
    country: Annotated[
        list[str] | None, typer.Option(help="A code or name. Repeatable.", rich_help_panel=_ONE)
    ] = None,
    birth_date: Annotated[
        list[str] | None, typer.Option(help="Full or partial. Repeatable.", rich_help_panel=_ONE)
    ] = None,
    identifier: Annotated[
        list[str] | None,
        typer.Option(help="A passport or other number. Repeatable.", rich_help_panel=_ONE),
    ] = None,
) -> None:
    """Screen customers against the watchlists.

    Example: acrostream screen --name "KKBC" --country kp --watchlist sdn.csv

    Exit status 3 means that some rows were refused; the others were screened.
    """
    if (source is None) == (name is None):
        raise typer.BadParameter("give either INPUT or --name")
    details = {
        "type": party and party.value,
        "aliases": alias,
        "country": country,
        "birth_date": birth_date,
        "identifiers": identifier,
    }
    if source is not None and any(details.values()):
        raise typer.BadParameter("a customer's details go with --name; a file has its own columns")

    from ...index.customer_files import read_customers
    from ...schemas.inputs import CustomerRecord
    from .. import match_csv, match_views
    from ..screeners import open_screener

    refused: list[RefusedRow] = []
    records: Iterator[CustomerRecord]
    if source is None:
        records = iter([CustomerRecord.parse({"id": "1", "name": name, **details})])
    else:
        records = _accepted(read_customers(source, notify=remark), refused)
    first = list(islice(records, _FEW_RECORDS + 1))
    many = len(first) > _FEW_RECORDS
    output_format = output_format or (Format.TABLE if on_terminal() else Format.JSON)
    with open_screener(
        watchlist,
        remember=source is not None,
        min_score=min_score,
        weak_aliases=weak_aliases,
        precompute=many,
    ) as screener:
        for warning in screener.list_warnings():
            remark(f"warning: {warning}")
        total = None if many else len(first)
        waiting = iter(progress(chain(first, records), "Screening", total) if source else first)
        results = (
            result
            for batch in iter(lambda: list(islice(waiting, _BATCH)), [])
            for result in zip(batch, screener.screen(batch), strict=True)
        )
        if output_format is Format.JSON:
            for _, event in results:
                write_json(event)
        elif output_format is Format.CSV:
            match_csv.write_csv(results)
        elif source is None:
            match_views.explain(*next(results))
        else:
            match_views.print_table(results)
    if refused:
        remark(f"{len(refused)} {'row was' if len(refused) == 1 else 'rows were'} not screened")
        raise typer.Exit(EXIT_ROWS_REFUSED)


def _accepted(
    rows: "Iterator[CustomerRecord | RefusedRow]", refused: "list[RefusedRow]"
) -> "Iterator[CustomerRecord]":
    for row in rows:
        if isinstance(row, tuple):
            remark(f"refused {row}")
            refused.append(row)
        else:
            yield row
