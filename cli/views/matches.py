"""Show screening results to a person."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ...schemas.flags import Flag
from ...schemas.inputs import CustomerRecord
from ...schemas.matches import Decision, Match, MatchEvent, WordPair
from ...storage.watchlist import Snapshot
from ..output import console, highlighted, plain, print_rows
from .corporate import flag_lines, party_label
from .entries import in_brief, labelled

DECISION_STYLES: dict[Decision, str] = {
    "match": "bold red",
    "review": "bold yellow",
    "clear": "green",
}
_MATCHES_IN_TABLE = 3


def _decision(decision: Decision) -> Text:
    return Text(decision, DECISION_STYLES[decision])


def marked(match: Match, *, listed: bool) -> Text:
    """Return the listed name or the customer's, with the aligned letters lit up."""
    text = match.name if listed else match.evidence.query
    alignments = [one for one in match.evidence.alignments if one.long == text]
    return highlighted(text, [position for one in alignments for position in one.positions])


def score_text(match: Match) -> str:
    """Round down, so that 0.699 is not shown as if it had reached 0.70."""
    return f"{int(match.score * 100 + 1e-6) / 100:.2f}"


def alert_lines(
    record: CustomerRecord, matches: Sequence[Match], flags: Sequence[Flag]
) -> Iterator[Text]:
    """Yield a line for each flag and match."""
    for one in (*flags, *matches):
        path = getattr(one, "party", None)
        party = plain(f"{party_label(record, path)}: " if path else "")
        if isinstance(one, Match):
            source = plain(f" ({score_text(one)}, {one.method}, {one.list} {one.entity_id})")
            yield Text.assemble(party, marked(one, listed=True), source)
        else:
            yield party + plain(f"{one.kind} flag: {one.detail}")


def print_table(results: Iterable[tuple[CustomerRecord, MatchEvent]]) -> None:
    """Print a row for each customer, with the best few matches, and then the warnings."""
    warnings: list[str] = []

    def customers() -> Iterator[list[list[Text]]]:
        for record, event in results:
            warnings.extend(f"warning: {event.id}: {warning}" for warning in event.warnings)
            yield list(_rows(record, event))

    print_rows(_table, customers())
    for warning in warnings:
        console.print(plain(warning))


def tally(decisions: Counter[str]) -> str:
    """Sum up a run."""
    counts = ", ".join(f"{decisions[decision]:,} {decision}" for decision in DECISION_STYLES)
    return f"{decisions.total():,} screened: {counts}"


def _table() -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in ("Id", "Customer", "Decision", "Score", "Listed name", "Method", "Entry"):
        table.add_column(heading, overflow="fold", no_wrap=heading in ("Decision", "Score"))
    return table


def _rows(record: CustomerRecord, event: MatchEvent) -> Iterator[list[Text]]:
    best = event.matches[0] if event.matches else None
    own_name = best and not best.party and best.evidence.query == record.name
    name = marked(best, listed=False) if best and own_name else plain(record.name)
    customer, blanks = [plain(event.id), name, _decision(event.decision)], [Text()] * 4
    if not best and not event.flags:
        yield customer
    for flag in event.flags:
        party = _under(record, getattr(flag, "party", None), customer)
        yield [*party, Text(), plain(flag.detail), Text(f"{flag.kind} flag")]
        customer = blanks[: len(customer)]
    for match in event.matches[:_MATCHES_IN_TABLE]:
        method = Text(match.method + (", weak alias" if match.evidence.weak_alias else ""))
        entry = plain(f"{match.list} {match.entity_id}")
        if match.entity and (brief := in_brief(match.entity)):
            entry = Text.assemble(entry, "\n", plain(brief))
        party = _under(record, match.party, customer)
        yield [*party, Text(score_text(match)), marked(match, listed=True), method, entry]
        customer = blanks[: len(customer)]
    if (more := len(event.matches) - _MATCHES_IN_TABLE) > 0:
        yield [*blanks, Text(f"and {more} more", "dim")]
    if dismissed := len(event.suppressed) + len(event.suppressed_flags):
        yield [*blanks, Text(f"{dismissed} dismissed earlier", "dim")]


def _under(record: CustomerRecord, path: str | None, customer: list[Text]) -> list[Text]:
    """Name a related party in the customer's column."""
    if path is None:
        return customer
    key, name, decision = customer
    party = plain(f"↳ {party_label(record, path)}")
    return [key, Text("\n").join([name, party] if name else [party]), decision]


def explain(record: CustomerRecord, event: MatchEvent, snapshot: Snapshot) -> None:
    """Print one customer's decision, and how each match's score came about."""
    console.print(Text.assemble(plain(record.name), ": ", _decision(event.decision)))
    for warning in event.warnings:
        console.print(plain(f"warning: {warning}"))
    print_flags(record, event)
    for match in event.matches:
        entry = plain(f"  ({match.list} {match.entity_id}, {match.method})")
        console.print()
        console.print(
            Text.assemble((score_text(match), "bold"), "  ", marked(match, listed=True), entry)
        )
        console.print(Padding(_reasons(record, match, snapshot), (0, 0, 0, 6), expand=False))


def print_flags(record: CustomerRecord, event: MatchEvent) -> None:
    """Print each flag with its evidence."""
    for flag in event.flags:
        finding, *evidence = map(plain, flag_lines(record, flag))
        console.print()
        console.print(Text.assemble(("flag", "bold"), "  ", finding))
        console.print(Padding(Text("\n").join(evidence), (0, 0, 0, 6), expand=False))


def _reasons(record: CustomerRecord, match: Match, snapshot: Snapshot) -> Table:
    evidence, rows = match.evidence, Table.grid(padding=(0, 2))
    rows.add_column(style="dim")
    rows.add_column(overflow="fold")
    entry = snapshot.entities.find(match.list, match.entity_id)
    if entry and entry.name != match.name:
        rows.add_row("entry", plain(entry.name))
    for label, line in labelled(entry.summary().model_dump(exclude={"name"}) if entry else {}):
        rows.add_row(label, plain(line))
    if match.party:
        rows.add_row("party", plain(party_label(record, match.party)))
    if evidence.query != dict(record.parties())[match.party].name:
        rows.add_row("alias", plain(evidence.query))
    for pair in evidence.words:
        rows.add_row(pair.kind, plain(_describe(pair, evidence.query, match.name)))
    for alignment in evidence.alignments:
        letters = Text.assemble(plain(alignment.short), " = ")
        for offset, character in enumerate(alignment.long):
            chosen = offset in alignment.positions
            letters += highlighted(f"[{character}]", [1]) if chosen else plain(character)
        rows.add_row("letters", letters)
    for factor in evidence.factors:
        rows.add_row(f"{factor.effect:+.2f}", plain(f"{factor.field}: {factor.detail}"))
    return rows


def _describe(pair: WordPair, query: str, listed: str) -> str:
    ours = pair.query and query[slice(*pair.query)]
    theirs = pair.listed and listed[slice(*pair.listed)]
    if not ours or not theirs:
        return (
            f"{ours} is not in the listed name" if ours else f"{theirs} is only in the listed name"
        )
    return (
        f"{ours} = {theirs}" if pair.similarity == 1 else f"{ours} ~ {theirs} ({pair.similarity})"
    )
