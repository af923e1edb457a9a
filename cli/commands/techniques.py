"""`acrostream techniques`: list what can be chosen by name."""

import typer

from ..output import console, on_terminal, plain, remark, write_json

app = typer.Typer(add_completion=False)

_ALIGNMENT = {
    "shb": "Schwartz-Hearst matching, backwards.",
    "shf": "Schwartz-Hearst matching, forwards.",
    "im": "Initials matching.",
    "shb-im": "Initials matching combined with shb.",
    "shf-im": "Initials matching combined with shf.",
    "pda": "Positional decay alignment, which needs no model.",
    "clsl": "The trained character model.",
}


@app.command()
def techniques() -> None:
    """List the alignment methods and expansion techniques, those of plug-ins too.

    Example: acrostream techniques
    """
    from rich.table import Table

    from ...models.alignment import METHODS
    from ...models.expansion.catalogue import Listing, listings

    methods = [Listing("alignment", name, _ALIGNMENT.get(name, "")) for name in METHODS]
    table = Table("Kind", "Name", "Description", box=None, pad_edge=False, header_style="bold")
    for listing in [*methods, *listings()]:
        if listing.kind == "broken":
            remark(f"warning: {listing.description}")
        elif on_terminal():
            table.add_row(*map(plain, listing))
        else:
            write_json(listing._asdict())
    if on_terminal():
        console.print(table)
