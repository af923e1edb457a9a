"""`acrostream expand`: explain the acronyms of documents."""

from typing import Annotated

import typer

from .. import expansion_options as shared
from ..output import on_terminal, progress, remark, write_json

app = typer.Typer(add_completion=False)


@app.command()
def expand(
    source: Annotated[
        str,
        typer.Argument(
            metavar="[INPUT]",
            help="Text, HTML, JSON Lines, a table or a Wikipedia extract; a folder of them; or -.",
        ),
    ] = "-",
    corpus: shared.CorpusOption = None,
    glossary: shared.GlossaryOption = None,
    watchlist: shared.WatchlistOption = None,
    profile: shared.ProfileOption = None,
    extractor: shared.ExtractorOption = None,
    disambiguator: shared.DisambiguatorOption = None,
    models_folder: shared.ModelsFolderOption = None,
    min_confidence: shared.MinConfidenceOption = None,
) -> None:
    """Find the acronyms of documents, and say what each stands for.

    Example: acrostream expand reports/ --glossary terms.csv

    Example: echo "Funds went to NRB (Norvale River Bank)." | acrostream expand --profile fast

    Exit status 3 means that some rows or files were refused; the others were expanded.
    """
    import sys
    from itertools import chain, islice

    from ...engine.expansion.batches import batches
    from ...index.corpora import read_documents
    from ..expansion_views import print_expansions

    if source == "-" and sys.stdin.isatty():
        raise typer.BadParameter("give a file or a folder, or pipe a text in")
    refusals = shared.Refusals()
    items = read_documents(source, notify=remark)
    # A wrong path should fail before a model is fetched or a corpus read.
    items = chain(list(islice(items, 1)), items)
    with shared.open_expander(
        corpus,
        glossary,
        watchlist,
        refusals,
        profile=profile and profile.value,
        extractor=extractor,
        disambiguator=disambiguator,
        models_folder=models_folder,
        min_confidence=min_confidence,
    ) as expander:
        waiting = batches(progress(items, "Expanding"), refusals)
        events = (
            event for batch in waiting for event in expander.expand([m.document for m in batch])
        )
        if on_terminal():
            print_expansions(events)
        else:
            for event in events:
                write_json(event)
    refusals.finish()
