"""`acrostream corpus`: fill, inspect and correct the stored expansion index."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .. import expansion_options as shared
from ..output import console, on_terminal, plain, progress, remark, write_json

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    help="Teach the expansion index, and correct it. Example: acrostream corpus add reports/",
)

_Short = Annotated[str, typer.Argument(metavar="SHORT", help="The acronym, in any case.")]


def _report(row: dict[str, Any], sentence: str) -> None:
    if on_terminal():
        console.print(plain(sentence.format(**row)))
    else:
        write_json(row)


@app.command()
def add(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH...",
            help="Text, HTML, JSON Lines, Wikipedia extracts, CSV or Excel glossaries and dictd "
            ".index files; folders of them; or -.",
        ),
    ] = None,
    glossary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH", help="Read this as a glossary, whatever its name. Repeatable."
        ),
    ] = None,
    extractor: shared.ExtractorOption = None,
) -> None:
    """Learn senses from documents and glossaries. Adding the same again changes nothing.

    Example: acrostream corpus add reports/ terms.csv /usr/share/dictd/vera.index

    Exit status 3 means that some rows or files were refused; the others were added.
    """
    if not paths and not glossary:
        raise typer.BadParameter("give at least one PATH")
    from dataclasses import asdict
    from itertools import chain

    from ...engine.expansion.setup import Setup
    from ...engine.expansion.teaching import teach
    from ...index.corpora import read_material
    from ...index.store import open_store
    from ...schemas.errors import InputError

    given = [*((path, False) for path in paths or ()), *((path, True) for path in glossary or ())]
    for path, _ in given:
        if path != "-" and not Path(path).exists():
            raise InputError(f"cannot read {path}: No such file or directory")
    material = chain(*(read_material(path, glossary=terms, notify=remark) for path, terms in given))
    refusals = shared.Refusals()
    with open_store() as store:
        setup = Setup(store, {"extractor": extractor})
        taught = teach(setup.index, setup.reader, progress(material, "Learning"), refusals)
    _report(
        asdict(taught), "Read {documents} documents and {terms} terms, which gave {pairs} pairs."
    )
    refusals.finish()


@app.command()
def status() -> None:
    """Count what the index holds.

    Example: acrostream corpus status
    """
    from ...index.senses import SenseIndex
    from ...index.store import open_store

    with open_store() as store:
        index = SenseIndex(store)
        sizes = [len(entry.senses) for _, entry in index.entries() if entry.senses]
        row = {"acronyms": len(sizes), "senses": sum(sizes), "examples": index.examples.size()}
    _report(row, "{acronyms} acronyms, with {senses} senses and {examples} example texts.")


@app.command()
def show(short: _Short) -> None:
    """List the senses of an acronym, and the documents kept as their examples.

    Example: acrostream corpus show NRB
    """
    from ...index.senses import SenseIndex
    from ...index.store import open_store

    with open_store() as store:
        index = SenseIndex(store)
        entry = index.entry(short)
        documents = index.examples.field("document", [s.example for s in entry.supports()])
    for sense in sorted(entry.senses, key=lambda sense: -sense.count):
        names = sorted({documents[s.example] for s in sense.supports if s.example in documents})
        kinds = sorted({support.kind for support in sense.supports})
        row = {"long": sense.long, "count": round(sense.count), "kinds": kinds, "documents": names}
        if on_terminal():
            sources = ", ".join(names[:3] or kinds) + (", …" if len(names) > 3 else "")
            console.print(plain(f"{row['count']:>6}  {sense.long}  ({sources})"))
        else:
            write_json(row)
    for long in entry.removed:
        remark(f"removed: {long}")
    if not entry.senses:
        remark(f"the index has no sense of {short}")


@app.command()
def remove(
    short: _Short,
    long: Annotated[str, typer.Argument(metavar="LONG", help="The wrong expansion.")],
) -> None:
    """Remove a wrong sense. The stream cannot teach it again; `corpus add` can.

    Example: acrostream corpus remove NRB "no reply given"
    """
    from ...engine.expansion.listed import Listed
    from ...index.senses import SenseIndex
    from ...index.store import open_store
    from ...index.watchlist import Watchlist
    from ...models.expansion.short_forms import short_key
    from ...models.expansion.spellings import same_long
    from ...schemas.errors import InputError

    with open_store() as store:
        index, watchlist = SenseIndex(store), Watchlist(store)
        listed = Listed(watchlist.live() if watchlist.pointer() else None).choices(
            short_key(short), None
        )
        longs = [support.long for support in index.entry(short).supports()]
        longs += [sense.long for sense in listed.senses] if listed else []
        if not any(same_long(long, known) for known in longs):
            raise InputError(f"{short} has no such sense; see `acrostream corpus show {short}`")
        lessons = index.remove(short, long)
    _report({"short": short, "long": long, "lessons": lessons}, "Removed {long} from {short}.")


@app.command()
def forget(
    documents: Annotated[
        list[str],
        typer.Argument(
            metavar="ID...", help="A document's id, or the path of a file that was added."
        ),
    ],
) -> None:
    """Erase all that some documents or glossaries taught, with their example texts.

    Example: acrostream corpus forget report-17 old-terms.csv
    """
    from ...index.corpora import document_ids
    from ...index.senses import SenseIndex
    from ...index.store import open_store

    ids = {*documents, *(found for name in documents for found in document_ids(name))}
    with open_store() as store:
        lessons = SenseIndex(store).forget(ids)
    _report({"lessons": lessons}, "Erased {lessons} lessons.")
    if not lessons:
        remark("the index held nothing from these; `acrostream corpus show SHORT` gives the ids")
