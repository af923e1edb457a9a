"""Every way of pairing customers' names with listed ones."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...schemas.entities import Entity
from ..alignment.clsl import Clsl
from .acronyms.listed import ListedForms
from .acronyms.matcher import AcronymHit, AcronymMatcher, AskedForms
from .acronyms.priors import ListPrior
from .acronyms.search import forms_of
from .index.building import listed_table
from .parsing.customers import Customer
from .parsing.fields import may_have_acronym
from .parsing.keys import Keys, KeyTable, find_keys, key_table
from .parsing.layout import Arrays, Ints, NameTable
from .parsing.listed import ListedNames
from .parsing.names import Name
from .parsing.weights import ACRONYM_FIELDS, FIELDS, PRUNING, SCORES, WORDS
from .signals.factors import Search
from .signals.family_names import dated_keys, family_keys, family_words
from .signals.identifiers import IdentifierHit, shared_number
from .signals.same_script import are_comparable, other_characters_cost
from .sketches import Sketches
from .words.contained import ContainedNames
from .words.index import weigh_index
from .words.matcher import Link, WordMatcher
from .words.rarity import Rarity, lay_out
from .words.runs import RunIndex

_MOST_SUPPORT = ACRONYM_FIELDS.same_country + FIELDS.same_birth_date


Settled = Callable[[int, int], bool]
"""Whether a customer has a match with an entry already that no acronym could better."""


class NameHit(Struct, frozen=True, gc=False):
    """A customer's name and a listed one."""

    search: Search
    score: float
    owner: int
    name: Name
    listed: int
    acronym: AcronymHit | None = None


class Indexed(NamedTuple):
    """A segment's entries, and what `build_index` made of them."""

    entities: Sequence[Entity]
    arrays: Arrays

    def keyed(self, table: str) -> KeyTable:
        """Return one of the tables that are looked up by key."""
        return key_table(self.arrays[table], self.arrays[f"{table}_starts"])


class Batch:
    """Some customers' names, made ready once for the search of every segment."""

    def __init__(self, customers: Sequence[Customer], rarity: Rarity, clsl: Clsl) -> None:
        self.customers = customers
        self.names = names = [name for customer in customers for name in customer.names]
        self.owners = owners = [at for at, one in enumerate(customers) for _ in one.names]
        self.table = rarity.weigh(lay_out(names))
        self.exact = Keys.of([name.keys for name in names])
        theirs = [customers[owner] for owner in owners]
        self.dated = [
            dated_keys(one, name) if one.birth_dates else ()
            for one, name in zip(theirs, names, strict=True)
        ]
        self.families = Keys.of(self.dated) if any(self.dated) else None
        countries = {
            at: theirs[at].all_country_bits()
            for at, name in enumerate(names)
            if may_have_acronym(name)
        }
        self.forms = AskedForms(names, self.table, countries, clsl) if countries else None

    def hit(self, search: Search, score: float, query: int, listed: int) -> NameHit:
        """Pair one of the names with a listed one."""
        return NameHit(search, score, self.owners[query], self.names[query], listed)


class NameSearch:
    """The searches of one segment. Without a `review` threshold, nothing is pruned."""

    def __init__(
        self, segment: Indexed, clsl: Clsl, rarity: Rarity, prior: ListPrior, review: float | None
    ) -> None:
        self.entities, arrays = segment
        self._reach = math.inf
        if review is not None:
            self._reach = 1 + PRUNING.wider * max(0.0, PRUNING.tuned_at - review)
        table = listed_table(arrays)
        self.listed = ListedNames(table, arrays["details"], arrays["details_bounds"]).at
        self._exact, self._families = segment.keyed("exact"), segment.keyed("families")
        self._numbers = segment.keyed("numbers")
        self._index = index = weigh_index(table, arrays, rarity.weights(table.vocabulary))
        self._words = WordMatcher(index)
        runs = RunIndex(segment.keyed("runs"), table, index.core_weights)
        self._contained = ContainedNames(self.entities, self.listed, runs, self._words)
        self._acronyms = AcronymMatcher(ListedForms(table, arrays, self.listed), clsl, prior)

    def shared_numbers(self, customers: Sequence[Customer]) -> list[dict[int, IdentifierHit]]:
        """Return, for each customer, the best shared number by entry."""
        hits: list[dict[int, IdentifierHit]] = [{} for _ in customers]
        if any(one.numbers for one in customers):
            keys = Keys.of([[given.number.key for given in one.numbers] for one in customers])
            for at, entity in find_keys(self._numbers, keys):
                if hit := shared_number(customers[at].numbers, self.entities[entity]):
                    hits[at][entity] = hit
        return hits

    def search(self, batch: Batch, least: float, is_settled: Settled) -> Iterator[NameHit]:
        """Yield the pairs of names that countries and birth dates could lift to `least`."""
        for hit in self._hits(batch, least, is_settled):
            listed = self.listed(hit.listed)
            if hit.search != "exact":
                if are_comparable(hit.name, listed.name, batch.customers[hit.owner]):
                    yield hit
            elif other_characters_cost(hit.name, listed.name, self.entities[listed.entity]):
                yield replace(hit, search="fuzzy")
            else:
                yield hit

    def _hits(self, batch: Batch, least: float, is_settled: Settled) -> Iterator[NameHit]:
        by_words: dict[tuple[int, int], float] = {}
        yield from self._by_words(batch, least, by_words)
        yield from self._by_acronym(batch, least, is_settled)
        yield from self._by_family_name(batch)
        yield from self._by_containment(batch, least, by_words)

    def candidates(self, some: Sketches, table: NameTable, least: float) -> Ints:
        """Return the sketch of each customer whom a name or a number could pair with an entry."""
        forms = forms_of(some.shorts, some.long_countries, some.long_names, table)
        as_short, as_long = self._acronyms.plausible(forms, least)
        similar = self._words.similar(table, _liftable(least), self._reach)
        keyed = (self._exact, self._families, self._numbers)
        owners = (
            np.array([at for own in keyed for at, _ in find_keys(own, some.keys)], np.int64),
            some.name_owners[[query for query, _, _ in similar]],
            some.name_owners[self._contained.candidates(table)],
            some.short_owners[as_short["short"]],
            some.name_owners[as_long["long"]],
        )
        return np.concatenate(owners)

    def links(self, hits: Sequence[NameHit]) -> list[list[Link]]:
        """Say how the words of each two names pair up."""
        return self._words.links([hit.name for hit in hits], [hit.listed for hit in hits])

    def _by_words(
        self, batch: Batch, least: float, scores: dict[tuple[int, int], float]
    ) -> Iterator[NameHit]:
        """Also note the `scores`, by query and listed name."""
        pairs = find_keys(self._exact, batch.exact)
        yield from (batch.hit("exact", 1.0, query, listed) for query, listed in pairs)
        exact = set(pairs)
        for query, listed, score in self._words.similar(batch.table, _liftable(least), self._reach):
            customer = batch.customers[batch.owners[query]]
            if score < least and score + self._most_support(customer, listed) < least:
                continue
            ours, theirs = batch.names[query], self.listed(listed).name
            left_to_twin = ours.is_person != theirs.is_person and (ours.has_twin or theirs.has_twin)
            if (query, listed) not in exact and not left_to_twin:
                scores[query, listed] = score
                yield batch.hit("fuzzy", score, query, listed)

    def _most_support(self, customer: Customer, listed: int) -> float:
        """Return the most that countries and birth dates could add to a score by words."""
        entity = self.entities[self.listed(listed).entity]
        is_shared = not {*customer.countries, *customer.nationalities}.isdisjoint(entity.countries)
        is_dated = bool(customer.birth_dates and entity.birth_dates)
        return ACRONYM_FIELDS.same_country * is_shared + FIELDS.same_birth_date * is_dated

    def _by_acronym(self, batch: Batch, least: float, is_settled: Settled) -> Iterator[NameHit]:
        def is_open(query: int, listed: int) -> bool:
            return not is_settled(batch.owners[query], self.listed(listed).entity)

        if batch.forms:
            prune = self._reach < math.inf
            for hit in self._acronyms.search(batch.forms, least, is_open, prune=prune):
                owner, name = batch.owners[hit.query], batch.names[hit.query]
                yield NameHit("acronym", hit.score, owner, name, hit.listed, hit)

    def _by_containment(
        self, batch: Batch, least: float, by_words: dict[tuple[int, int], float]
    ) -> Iterator[NameHit]:
        def about(query: int) -> tuple[str | None, float]:
            customer = batch.customers[batch.owners[query]]
            support = ACRONYM_FIELDS.same_country * bool(
                customer.countries or customer.nationalities
            )
            worth = _liftable(least) if customer.birth_dates else least - support
            return customer.record.type, worth

        found = self._contained.find(batch.names, batch.table, about, by_words)
        for query, name, listed, score in found:
            yield NameHit("contained", score, batch.owners[query], name, listed)

    def _by_family_name(self, batch: Batch) -> Iterator[NameHit]:
        for query, number in find_keys(self._families, batch.families) if batch.families else ():
            listed, start = self.listed(number), self._index.table.names[number]["start"]
            family = family_words(listed.name)
            weights = self._index.weights[self._index.table.words[start + np.array(family)]]
            rare = [
                at for at, w in zip(family, weights, strict=True) if w >= SCORES.rare_family_name
            ]
            if set(batch.dated[query]).isdisjoint(
                family_keys(listed.name, self.entities[listed.entity], rare)
            ):
                continue
            hit = batch.hit("family", SCORES.family_name, query, number)
            [links] = self.links([hit])
            if any(k.listed[0] in family and k.alike >= WORDS.least_joined for k in links):
                yield hit


def _liftable(least: float) -> float:
    """Return the lowest score of a name that country and birth date could lift to `least`."""
    return min(least, max(least - _MOST_SUPPORT, SCORES.least_supported))
