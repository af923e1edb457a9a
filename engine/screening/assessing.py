"""From records to their matches and flags, related parties included."""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from more_itertools import chunked
from msgspec import Struct

from ...models.corporate.links import linked_owners
from ...models.corporate.ownership import LinkedOwners, ownership_flag, share_warnings
from ...models.corporate.places import Embargoes
from ...models.corporate.treatment import Treatments
from ...models.screening.matcher import BestMatches, Matcher
from ...models.screening.parsing.customers import Customer, read_related
from ...schemas.flags import Flag
from ...schemas.matches import Match
from ...schemas.policy import OwnershipRule
from ...storage.watchlist import Snapshot
from .grouping import Grouper

_PARTIES_AT_ONCE = 256


class Rules(NamedTuple):
    """A policy, ready to apply."""

    treatments: Treatments
    ownership: OwnershipRule
    embargoes: Embargoes | None


class Assessment(Struct, frozen=True, gc=False):
    """All that was found about one record. `doubtful` is as a `Customer`'s."""

    matches: list[Match]
    left_out: int
    flags: list[Flag]
    warnings: list[str]
    doubtful: bool


class _Party(NamedTuple):
    path: str | None
    read: Customer
    found: BestMatches


def owners_in(snapshot: Snapshot, rules: Rules) -> LinkedOwners:
    """Return the blocked owners that a version's own links give its entries."""
    return linked_owners(snapshot.entities.with_ownership(), rules.treatments, rules.ownership)


class Assessor:
    """One version of the lists under one policy. Threads may share it."""

    def __init__(self, snapshot: Snapshot, matcher: Matcher, rules: Rules) -> None:
        self.matcher, self._rules, self._grouper = matcher, rules, Grouper(snapshot)
        self.linked = owners_in(snapshot, rules)

    def assess(self, customers: Sequence[Customer], least: float, most: int) -> list[Assessment]:
        """Return for each no more than `most` matches, from score `least`."""
        related = (
            party for one in customers if one.record.related for party in read_related(one.record)
        )
        theirs, results = self._match(related, least, most), list[Assessment]()
        for customer, found in self._match(iter(customers), least, most):
            if found.matches or customer.record.related or self._rules.embargoes:
                parties = [_Party(None, customer, found)]
                for path, _ in customer.record.parties()[1:] if customer.record.related else ():
                    parties.append(_Party(path, *next(theirs)))
                results.append(self._together(parties, most))
            else:
                results.append(Assessment([], 0, [], customer.warnings, customer.doubtful))
        return results

    def _match(
        self, parties: Iterator[Customer], least: float, most: int
    ) -> Iterator[tuple[Customer, BestMatches]]:
        for batch in chunked(parties, _PARTIES_AT_ONCE):
            yield from zip(batch, self.matcher.best_matches(batch, least, most), strict=True)

    def _together(self, parties: Sequence[_Party], most: int) -> Assessment:
        (treatments, rule, embargoes), (_, customer, own) = self._rules, parties[0]
        record, alerts, flags = customer.record, list[Match](), list[Flag]()
        for path, _, found in parties:
            standing = [match for match in found.matches if treatments.decide([match]) != "clear"]
            self._grouper.mark(found.matches, standing)
            alerts += standing
            for match in found.matches:
                match.party, match.kind = path, treatments.kind(match.list, match.entity)
        if alerts and (record.related or self.linked):
            flag = ownership_flag(record, alerts, treatments, self.linked, rule)
            flags += [flag] if flag else []
        flags += embargoes.flags(record) if embargoes else []
        if not record.related:
            return Assessment(
                own.matches, own.left_out, flags, customer.warnings, customer.doubtful
            )
        matches = self._best_of_each(parties, most)
        shown = sum(treatments.decide([match]) != "clear" for match in matches)
        left_out = sum(one.found.left_out for one in parties) + len(alerts) - shown
        warnings = [f"{one.path}: {text}" for one in parties[1:] for text in one.read.warnings]
        warnings = customer.warnings + warnings + share_warnings(record)
        return Assessment(matches, left_out, flags, warnings, any(p.read.doubtful for p in parties))

    def _best_of_each(self, parties: Sequence[_Party], most: int) -> list[Match]:
        """A director with a common name must not crowd out the one match on an owner."""
        decide = self._rules.treatments.decide
        ranked = (pair for party in parties for pair in enumerate(party.found.matches))
        kept = heapq.nsmallest(
            most, ranked, key=lambda pair: (decide(pair[1:]) == "clear", pair[0], -pair[1].score)
        )
        return sorted((match for _, match in kept), key=lambda match: -match.score)
