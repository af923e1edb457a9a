"""acrostream customers"""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from ..output import EXIT_ROWS_REFUSED, console, on_terminal, plain, progress, remark, write_json

if TYPE_CHECKING:
    from ...engine import Screener
    from ...engine.onboarding import Rescreener
    from ...schemas.inputs import CustomerRecord
    from ...schemas.matches import MatchEvent

app = typer.Typer(add_completion=False, no_args_is_help=True)

_WAIT_SECONDS = 0.2


@app.callback()
def customers() -> None:
    """List, rescreen and erase the customers who were screened with "monitor": true."""


@app.command("list")
def list_customers(
    ids: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    changed: Annotated[
        bool, typer.Option("--changed", help="Only those whose last event came from a rescreen.")
    ] = False,
) -> None:
    """Print kept customers, each with its last event.

    Example: acrostream customers list --changed
    """
    from rich.table import Table

    from ...index.customers import KeptCustomers
    from ...index.store import open_store

    table = Table("Id", "Name", "Last decision", "Trigger", "Given at")
    with open_store() as store:
        kept = KeptCustomers(store)
        named = {key: kept.get(key) for key in ids or ()}
        for one in filter(None, named.values()) if ids else kept:
            event = one.event
            if changed and event.trigger != "list_change":
                continue
            if on_terminal():
                cells = (event.id, one.record.name, event.decision, event.trigger, event.emitted_at)
                table.add_row(*map(plain, cells))
            else:
                write_json({"id": event.id, **one.model_dump()})
    if on_terminal():
        console.print(table if table.rows else "No customers.")
    _refuse([key for key, one in named.items() if one is None], "no such customer is kept")


@app.command()
def erase(ids: Annotated[list[str], typer.Argument(help="Customers' ids.")]) -> None:
    """End monitoring, and delete the customers' records and open alerts. Decisions stay.

    Example: acrostream customers erase c-17
    """
    from ..journalling import journalled_desk

    with journalled_desk() as desk:
        erased = {key: desk.erase(key) for key in dict.fromkeys(ids)}
    if on_terminal():
        remark(f"Erased {sum(erased.values())} of {len(erased)}.")
    else:
        for key, held in erased.items():
            write_json({"id": key, "erased": held})
    _refuse([key for key, held in erased.items() if not held], "the store held nothing of it")


@app.command()
def rescreen(
    everyone: Annotated[
        bool, typer.Option("--all", help="Screen every kept customer, whatever has changed.")
    ] = False,
) -> None:
    """Screen again the customers whom a list change affects, and print the results that differ.

    Workers and `serve` do this by themselves. Run it where neither does, after an update.

    Example: acrostream watchlist update ofac-sdn && acrostream customers rescreen
    """
    from ...engine.onboarding import Rescreener
    from ..journalling import journalled_desk
    from ..match_views import print_table
    from ..screeners import open_screener

    news: list[tuple[CustomerRecord, MatchEvent]] = []
    screened = 0
    with journalled_desk() as desk, open_screener(None, remember=False) as screener:
        rescreener = Rescreener(screener, desk)
        if everyone:
            desk.customers.mark_all_due()
        try:
            for _ in progress(_each_customer(screener, rescreener, news), "Rescreening"):
                screened += 1
        finally:
            rescreener.release()
    if news and on_terminal():
        print_table(news)
    remark(f"Screened {screened:,} customers again; {len(news):,} results differ.")
    _refuse(sorted(rescreener.failed), "could not be screened, and stays due")


def _each_customer(
    screener: "Screener",
    rescreener: "Rescreener",
    news: "list[tuple[CustomerRecord, MatchEvent]]",
) -> Iterator[int]:
    """Work, or wait for the process that does, until every customer is up to date."""
    told = False
    while True:
        for step in rescreener.run():
            news += step.news
            for _, event in () if on_terminal() else step.news:
                write_json(event)
            yield from range(step.screened)
        if rescreener.is_current():
            return
        if not screener.refresh() and not told:
            remark("Another process is rescreening; `customers list --changed` shows its results.")
            told = True
        time.sleep(_WAIT_SECONDS)


def _refuse(ids: list[str], reason: str) -> None:
    for key in ids:
        remark(f"{key}: {reason}")
    if ids:
        raise typer.Exit(EXIT_ROWS_REFUSED)
