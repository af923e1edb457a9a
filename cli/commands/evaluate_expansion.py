"""`acrostream evaluate expansion`: the three benchmarks of the AcX paper."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from .. import expansion_options as shared
from ..output import console, on_terminal, progress, remark, write_json

app = typer.Typer(add_completion=False)


class Benchmark(StrEnum):
    """The paper's in-expansion, out-expansion and end-to-end benchmarks."""

    DEFINITIONS = "definitions"
    UNDEFINED = "undefined"
    END_TO_END = "end-to-end"


@app.command()
def expansion(
    source: Annotated[
        str,
        typer.Argument(
            metavar="INPUT", help="Documents as JSON Lines, each with its right `pairs`."
        ),
    ],
    benchmark: Annotated[
        list[Benchmark] | None,
        typer.Option(help="By default, those that the labels suit. Repeatable."),
    ] = None,
    corpus: shared.CorpusOption = None,
    glossary: shared.GlossaryOption = None,
    profile: shared.ProfileOption = None,
    extractor: shared.ExtractorOption = None,
    disambiguator: shared.DisambiguatorOption = None,
    min_confidence: shared.MinConfidenceOption = None,
) -> None:
    """Score definitions, undefined acronyms, or both end to end. Nothing is learnt from INPUT.

    Example: acrostream evaluate expansion abstracts.jsonl --extractor schwartz-hearst

    Example: acrostream evaluate expansion dev.jsonl --corpus train.jsonl --disambiguator svm:sbert
    """
    from ...engine.expansion import evaluation
    from ...engine.expansion.batches import batches
    from ...index.corpora import read_material
    from ...schemas.settings.expansion import ExpansionSettings

    refusals = shared.Refusals()
    groups = list(batches(read_material(source, notify=remark), refusals))
    labelled = [item for group in groups for item in group]
    suited = evaluation.suited_benchmarks(labelled)
    chosen = list(dict.fromkeys(name.value for name in benchmark or ())) or suited
    threshold = ExpansionSettings.load(min_confidence=min_confidence).min_confidence
    with shared.open_expander(
        corpus,
        glossary,
        None,
        refusals,
        profile=profile and profile.value,
        extractor=extractor,
        # Definitions need no model of context, so none is fetched for them.
        disambiguator=disambiguator or ("most-frequent" if chosen == ["definitions"] else None),
        min_confidence=0,
        learn=False,
    ) as expander:
        events = [
            event
            for group in progress(groups, "Expanding", len(groups))
            for event in expander.expand([item.document for item in group])
        ]
    for name in chosen:
        _show({"benchmark": name, **evaluation.score(name, labelled, events, threshold)})
    refusals.finish()


def _show(result: dict[str, Any]) -> None:
    if not on_terminal():
        write_json(result)
        return
    console.print(result.pop("benchmark"), style="bold")
    for name, value in result.items():
        shown = f"{value:.1%}" if isinstance(value, float) else f"{value:,}"
        console.print(f"  {name.replace('_', ' '):<20}{shown:>8}")
