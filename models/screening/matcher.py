"""Match customers against list entries by name, acronym and identifier."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from more_itertools import map_reduce
from msgspec import Struct

from ...schemas.entities import Entity
from ...schemas.matches import Match, MatchMethod
from ..alignment.clsl import Clsl
from .evidence import Fields, acronym_alignment, as_given, respaced_evidence, word_evidence
from .index.building import build_index
from .index.parts import Indexed, prior_of
from .name_search import Batch, NameHit, NameSearch
from .parsing.customers import Customer
from .parsing.layout import NameTable
from .parsing.listed import ListedName
from .parsing.weights import FIELDS
from .signals.factors import (
    Effect,
    Thresholds,
    identifier_effects,
    most_for_acronym,
    name_effects,
    total,
)
from .signals.identifiers import IdentifierHit
from .sketches import read_sketches
from .words.matcher import Link
from .words.pruning import Queries
from .words.rarity import Rarity

_ROUNDING = 1e-4


class Lines(NamedTuple):
    """Thresholds that differ by entry. An entry that has none is not screened."""

    of: Callable[[Entity], Thresholds | None]
    lowest: float


class Policy(NamedTuple):
    """The choices that are the user's. `exhaustive` compares every name, to measure pruning."""

    thresholds: Thresholds
    weak_aliases: bool = True
    exhaustive: bool = False
    lines: Lines | None = None

    @property
    def lowest_line(self) -> float:
        """No score under this is an alert."""
        return self.lines.lowest if self.lines else self.thresholds.review

    def thresholds_of(self, entity: Entity) -> Thresholds | None:
        """Return an entry's lines, or None if it is not screened."""
        return self.lines.of(entity) if self.lines else self.thresholds


class BestMatches(Struct, frozen=True, gc=False):
    """A customer's best matches, and how many alerts there are besides."""

    matches: list[Match]
    left_out: int


class _Found(Struct, frozen=True, gc=False):
    """The best reason so far to pair a customer with an entry: a name, or else an identifier."""

    score: float
    effects: list[Effect]
    review: float
    entity: Entity
    search: NameSearch
    hit: NameHit | None = None

    def rank(self) -> tuple[float, float, int]:
        """Limits make scores tie. Show the name that needed the least help, then the earliest."""
        return self.score, self.effects[0][1], -self.hit.listed if self.hit else 0


def _rank(found: _Found) -> tuple[bool, float, str, str]:
    return found.score < found.review, -found.score, found.entity.list, found.entity.id


class Matcher:
    """Searches indexed entries. Threads may share it, and a result never depends on its batch.

    `segments` has a large list under its name, and all the others under the empty one.
    With `whole`, rarity and the allowance for chance are that matcher's, and so are the scores.
    """

    def __init__(
        self,
        segments: Mapping[str, Sequence[Indexed]],
        clsl: Clsl,
        policy: Policy,
        whole: "Matcher | None" = None,
    ) -> None:
        self._clsl, self._policy = clsl, policy
        parts = [part for own in segments.values() for part in own]
        if whole:
            self._rarity, self._priors = whole._rarity, whole._priors
        else:
            self._rarity = Rarity([one.stems() for one in parts], sum(map(Indexed.size, parts)))
            self._priors = {name: prior_of(own) for name, own in segments.items()}
        review = None if policy.exhaustive else policy.lowest_line
        self._searches = [
            NameSearch(part, clsl, self._rarity, self._priors.get(name) or prior_of(own), review)
            for name, own in segments.items()
            for part in own
        ]

    @classmethod
    def of(
        cls, entities: Sequence[Entity], clsl: Clsl, policy: Policy, whole: "Matcher | None" = None
    ) -> "Matcher":
        """Index a few entries in memory. CLSL reads their long forms as searches meet them."""
        large, segments = whole._priors if whole else (), dict[str, list[Indexed]]()
        for name, own in map_reduce(entities, lambda one: one.list * (one.list in large)).items():
            arrays = build_index(own, clsl, weak_aliases=policy.weak_aliases, scored=False)
            segments[name] = [Indexed(arrays, own.__getitem__)]
        return cls(segments, clsl, policy, whole)

    def restricted_to(self, entities: Sequence[Entity]) -> "Matcher":
        """Return a matcher for a few entries, listed or not, that scores as this one would."""
        return Matcher.of(entities, self._clsl, self._policy, self)

    def match(self, customers: Sequence[Customer], least: float) -> list[list[Match]]:
        """Return each customer's matches from score `least`, best first."""
        return [best.matches for best in self.best_matches(customers, least, sys.maxsize)]

    def best_matches(
        self, customers: Sequence[Customer], least: float, most: int
    ) -> list[BestMatches]:
        """Likewise, and every alert, but no more than `most` each. Only those get evidence."""
        chosen: dict[int, tuple[list[_Found], int]] = {}
        for number, found in self._search(customers, min(least, self._policy.lowest_line)):
            kept = [one for one in found if one.score >= min(least, one.review)]
            alerts = sum([one.score >= one.review for one in kept])
            if len(kept) > 1:
                kept = sorted(kept, key=_rank)[:most]
                kept.sort(key=lambda one: -one.score)
            chosen[number] = kept, max(0, alerts - most)
        shown = [one for kept, _ in chosen.values() for one in kept]
        links = {
            search: iter(search.links(hits))
            for search in self._searches
            if (hits := [one.hit for one in shown if one.hit and one.search is search])
        }
        results = [BestMatches([], 0) for _ in customers]
        for number, (kept, left_out) in chosen.items():
            matches = [
                self._explain(customers[number], one, next(links[one.search]) if one.hit else [])
                for one in kept
            ]
            results[number] = BestMatches(matches, left_out)
        return results

    def candidates(self, sketches: Sequence[bytes], least: float) -> list[int]:
        """Return the positions of all customers who could score `least`, and of a few more."""
        some = read_sketches(sketches)
        table = self._rarity.weigh(NameTable(some.names, some.words))
        queries = Queries(table, some.parties, least - _ROUNDING)
        found = (search.candidates(some, queries).tolist() for search in self._searches)
        return sorted({at for own in found for at in own})

    def _search(
        self, customers: Sequence[Customer], least: float
    ) -> Iterator[tuple[int, list[_Found]]]:
        """Yield the customers who match anything, with the best reason for each entry."""
        shared = [search.shared_numbers(customers) for search in self._searches]
        has_number = list(map(any, zip(*shared, strict=True)))
        # An identifier can lift a name that is otherwise not worth CLSL's time.
        for lift in (0, FIELDS.identifier):
            if numbers := [at for at, has in enumerate(has_number) if has == bool(lift)]:
                some = [customers[at] for at in numbers]
                batch = Batch(some, least - lift - _ROUNDING, self._rarity, self._clsl)
                each = [
                    self._best_per_entry(search, batch, [own[at] for at in numbers], least)
                    for search, own in zip(self._searches, shared, strict=True)
                ]
                for at, *found in zip(numbers, *each, strict=True):
                    if any(found):
                        yield at, [one for own in found for one in own.values()]

    def _best_per_entry(
        self,
        search: NameSearch,
        batch: Batch,
        identifiers: Sequence[dict[int, IdentifierHit]],
        least: float,
    ) -> list[dict[int, _Found]]:
        thresholds_of, customers = self._policy.thresholds_of, batch.customers
        found: list[dict[int, _Found]] = [{} for _ in customers]

        def is_settled(owner: int, entry: int) -> bool:
            best = found[owner].get(entry)
            if best is None or entry in identifiers[owner]:
                return False
            thresholds = thresholds_of(best.entity)
            return thresholds is not None and best.score > most_for_acronym(thresholds) + _ROUNDING

        for hit, listed, entity in search.search(batch, is_settled):
            if not (thresholds := thresholds_of(entity)):
                continue
            effects = name_effects(
                hit.search,
                hit.score,
                hit.name,
                listed,
                customers[hit.owner],
                entity,
                identifiers[hit.owner].get(listed.entity),
                thresholds,
                search.prior,
            )
            new = _Found(total(effects), effects, thresholds.review, entity, search, hit)
            best = found[hit.owner].get(listed.entity)
            if new.score >= least and (best is None or best.rank() < new.rank()):
                found[hit.owner][listed.entity] = new
        for customer, shared, best in zip(customers, identifiers, found, strict=True):
            for entry, number in shared.items():
                entity = search.entity(entry)
                if entity and number.distinctive and (thresholds := thresholds_of(entity)):
                    effects = identifier_effects(number, customer, entity, thresholds)
                    if entry not in best or total(effects) > best[entry].score:
                        best[entry] = _Found(
                            total(effects), effects, thresholds.review, entity, search
                        )
        return found

    def _explain(self, customer: Customer, found: _Found, links: list[Link]) -> Match:
        entity = found.entity
        name, method, evidence = entity.name, "identifier", {"query": customer.record.name}
        if hit := found.hit:
            name, method, evidence = self._explain_name(hit, found.search.listed(hit.listed), links)
        factors = [
            {"field": field, "effect": round(effect, 4), "detail": detail}
            for field, effect, detail in found.effects
        ]
        return Match.model_validate(
            {
                "list": entity.list,
                "entity_id": entity.id,
                "name": name,
                "score": found.score,
                "method": method,
                "evidence": evidence | {"factors": factors},
                "entity": entity.summary(),
            }
        )

    def _explain_name(
        self, hit: NameHit, listed: ListedName, links: list[Link]
    ) -> tuple[str, MatchMethod, Fields]:
        query, theirs = hit.name, listed.in_full()
        method = hit.search if hit.search in ("exact", "acronym") else "fuzzy"
        if hit.acronym:
            evidence = {"alignments": [acronym_alignment(hit.acronym, query, theirs)]}
        else:
            evidence = word_evidence(links, query, theirs)
            if method == "exact" and len(evidence["words"]) > len(links):
                evidence = respaced_evidence(query, theirs)
            elif (
                evidence["alignments"]
                and not theirs.is_person
                and any(link.is_acronym for link in links)
            ):
                method = "acronym"
        return theirs.text, method, as_given(evidence, query) | {"weak_alias": listed.weak}
