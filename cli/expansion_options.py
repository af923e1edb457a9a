"""The options that `expand`, `corpus add` and `evaluate expansion` share."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .output import EXIT_ROWS_REFUSED, remark, stderr

if TYPE_CHECKING:
    from ..engine.expander import Expander


class Profile(StrEnum):
    """How undefined acronyms are chosen."""

    ACCURATE = "accurate"
    FAST = "fast"


CorpusOption = Annotated[
    list[Path] | None,
    typer.Option(help="Learn from this file or folder, not the store. Repeatable."),
]
GlossaryOption = Annotated[
    list[Path] | None,
    typer.Option(help="Use this table or dictd .index file, not the store. Repeatable."),
]
WatchlistOption = Annotated[
    list[Path] | None,
    typer.Option(help="Flag the organisations of this list file; no store is used. Repeatable."),
]
ProfileOption = Annotated[
    Profile | None,
    typer.Option(help="accurate (the default) needs an embedding model; fast downloads nothing."),
]
ExtractorOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="What finds definitions; by default aligned.")
]
DisambiguatorOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Such as svm:sbert, in place of the profile's choice."),
]
ModelsFolderOption = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Where `acrostream train --output` put its models."),
]
MinConfidenceOption = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="Below this, give candidates and no answer. By default 0.3."),
]


class Refusals:
    """Reports each row that cannot be read, and sets the exit status by them."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, refusal: object) -> None:
        self.count += 1
        remark(f"refused {refusal}")

    def finish(self) -> None:
        """End the command with status 3 if anything was refused."""
        if self.count:
            subject = "row or file was" if self.count == 1 else "rows or files were"
            remark(f"{self.count} {subject} refused")
            raise typer.Exit(EXIT_ROWS_REFUSED)


def open_expander(
    corpora: Sequence[Path] | None,
    glossaries: Sequence[Path] | None,
    watchlists: Sequence[Path] | None,
    refusals: Refusals,
    **options: Any,
) -> "Expander":
    """Use just the given files, or the store if there are none."""
    from ..engine.expander import Expander

    with stderr.status("Preparing the expansion index"):
        if not (corpora or glossaries or watchlists):
            return Expander.from_store(**options)
        return Expander.from_files(
            *corpora or (),
            glossaries=glossaries or (),
            watchlists=watchlists or (),
            on_refusal=refusals,
            **options,
        )
