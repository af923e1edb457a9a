"""Screen the names in documents, and keep those that the text supports."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from cachetools import LRUCache
from more_itertools import chunked
from msgspec.structs import replace

from ...models.alignment.clsl import Clsl
from ...models.expansion.passage import Span
from ...models.mentions.listed_words import BRACKETED, joined, with_acronyms
from ...models.mentions.lookup import Lookup
from ...models.mentions.spans import NameSpan, SpanFinder
from ...models.mentions.support import (
    Standing,
    has_same_words,
    is_opening,
    is_worth_screening,
    standing,
)
from ...models.mentions.weights import WEIGHTS
from ...models.screening.matcher import Matcher, Policy
from ...models.screening.parsing.customers import Customer, read_customer
from ...schemas.entities import Entity
from ...schemas.inputs import CustomerRecord
from ...schemas.limits import MAX_NAME_CHARS
from ...schemas.matches import Match
from ...storage.watchlist import Snapshot
from ..screening.prepared import matcher_of
from .reading import Reading

_NAMES_AT_ONCE = 256
_CACHED_MATCHES = 20_000

_Entry = tuple[str, str]


@dataclass
class Named:
    """An entry that a document names, with its best match. Spans index the passage."""

    entity: Entity
    match: Match
    mentions: list[Span] = field(default_factory=list[Span])


class _Hit(NamedTuple):
    span: NameSpan
    match: Match
    standing: Standing

    @property
    def entry(self) -> _Entry:
        return self.match.list, self.match.entity_id


class PartyFinder:
    """The entries of one version of the watchlist."""

    def __init__(self, snapshot: Snapshot, lookup: Lookup, clsl: Clsl, policy: Policy) -> None:
        self._snapshot, self._lookup, self._clsl, self._policy = snapshot, lookup, clsl, policy
        self._spans = SpanFinder(lookup)
        self._screened = LRUCache[str, list[Match]](_CACHED_MATCHES, _cache_size)

    @cached_property
    def matcher(self) -> Matcher:
        """Screening's own index, opened at first need."""
        is_kept = self._snapshot.store is not None
        return matcher_of(self._snapshot, self._clsl, self._policy, scored=is_kept)

    def _entity(self, entry: _Entry) -> Entity:
        entity = self._snapshot.entities.find(*entry)
        assert entity, "matches and spans come from this version"
        return entity

    def find(self, readings: Sequence[Reading]) -> list[list[Named]]:
        """Return the entries that each document names."""
        spans = [dict(self._candidates(reading)) for reading in readings]
        matches = self._screen({name: span for own in spans for span, name in own.items()})
        return [
            self._named(reading.passage.text, own, matches)
            for reading, own in zip(readings, spans, strict=True)
        ]

    def _candidates(self, reading: Reading) -> Iterator[tuple[NameSpan, str]]:
        text = reading.passage.text
        for span in self._spans.find(text, reading.language.code):
            name = " ".join(text[span.start : span.end].split())
            # What the text defines means what the text says, and is tied by that.
            if name not in reading.definitions and is_worth_screening(text, span):
                yield span, name[:MAX_NAME_CHARS]

    def _screen(self, names: Mapping[str, NameSpan]) -> dict[str, list[Match]]:
        found = {name: self._screened[name] for name in names if name in self._screened}
        for batch in chunked(sorted(names.keys() - found.keys()), _NAMES_AT_ONCE):
            customers = list(map(_as_customer, batch))
            results = self.matcher.match(customers, WEIGHTS.least_covered_score)
            for name, customer, matches in zip(batch, customers, results, strict=True):
                found[name] = self._screened[name] = self._completed(names[name], customer, matches)
        return found

    def _completed(self, span: NameSpan, customer: Customer, matches: list[Match]) -> list[Match]:
        """Score what a search passes over: acronyms in brackets, and names that only begin so."""
        own = {(match.list, match.entity_id): match for match in matches}
        holders = self._lookup.entries(BRACKETED + joined(word.key for word in span.core))
        holders = list(map(with_acronyms, holders))
        for match in self._matches_among(holders, customer, WEIGHTS.least_covered_score):
            own[match.list, match.entity_id] = match
        begun = [self._entity(entry) for entry in span.opens if entry not in own]
        return [*own.values(), *self._matches_among(begun, customer, WEIGHTS.least_opening_score)]

    def _matches_among(self, some: list[Entity], customer: Customer, least: float) -> list[Match]:
        return self.matcher.restricted_to(some).match([customer], least)[0] if some else []

    def _named(
        self, text: str, spans: Mapping[NameSpan, str], matches: Mapping[str, Sequence[Match]]
    ) -> list[Named]:
        hits = (
            _Hit(
                span,
                match,
                standing(text, span, match, self._entity((match.list, match.entity_id))),
            )
            for span, name in spans.items()
            for match in matches[name]
        )
        possible = [hit for hit in hits if hit.standing is not Standing.NONE]
        outright = _without_overlaps([hit for hit in possible if hit.standing is Standing.NAMED])
        entries = {hit.entry for hit in outright}
        if entries:
            entries |= {hit.entry for hit in possible if hit.standing is Standing.NEEDS_COMPANY}
        kept = _without_overlaps([hit for hit in possible if hit.entry in entries])
        named: dict[_Entry, Named] = {}
        for hit in sorted(kept, key=lambda hit: -hit.match.score):
            party = named.setdefault(hit.entry, Named(self._entity(hit.entry), hit.match))
            party.mentions.append(hit.span.shown(text))
        return list(named.values())


def _cache_size(matches: list[Match]) -> int:
    """A common name has hundreds of matches on a list of a million."""
    return min(1 + len(matches), _CACHED_MATCHES)


def _as_customer(name: str) -> Customer:
    """Leave out the names inside it, which are spans of their own."""
    customer = read_customer(CustomerRecord(id="-", name=name))
    return replace(customer, names=[reading for reading in customer.names if not reading.part])


def _without_overlaps(hits: Sequence[_Hit]) -> list[_Hit]:
    """Give each stretch of text to the longest name that fits it well, list by list."""
    groups = [list(group) for _, group in groupby(sorted(hits, key=_place), _place)]
    kept: list[_Hit] = []
    taken: set[tuple[str, int]] = set()
    for group in sorted(groups, key=lambda group: -max(map(_weight, group))):
        name, start, end = _place(group[0])
        if taken.isdisjoint(places := [(name, at) for at in range(start, end)]):
            taken.update(places)
            kept += _best(group)
    return kept


def _best(group: Sequence[_Hit]) -> list[_Hit]:
    """Words that are exactly one entry's name are less likely to mean another."""
    best = max(hit.match.score for hit in group)
    if any(hit.match.method == "exact" and not hit.match.evidence.weak_alias for hit in group):
        least = best - WEIGHTS.margin_of_exact
        return [hit for hit in group if hit.match.score >= least or has_same_words(hit.match)]
    least = best - WEIGHTS.margin
    return [hit for hit in group if hit.match.score >= least or is_opening(hit.span, hit.match)]


def _place(hit: _Hit) -> tuple[str, int, int]:
    return hit.match.list, hit.span.start, hit.span.end


def _weight(hit: _Hit) -> float:
    return len(hit.span.core) * (hit.match.score - WEIGHTS.even_score)
