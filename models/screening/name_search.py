"""Every way of pairing customers' names with listed ones."""

import math
from collections.abc import Callable, Iterator, Sequence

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
from .index.parts import Indexed
from .parsing.customers import Customer
from .parsing.fields import may_have_acronym
from .parsing.keys import Keys, find_keys, keyed, owners_of
from .parsing.layout import Ints
from .parsing.listed import ListedName, ListedNames
from .parsing.names import Name
from .parsing.weights import PRUNING, SCORES, WORDS
from .signals.factors import Search
from .signals.family_names import dated_keys, family_words, listed_keys
from .signals.identifiers import IdentifierHit, shared_number
from .signals.same_script import are_comparable, other_characters_cost
from .signals.summaries import summarise_customers
from .sketches import Sketches
from .words.contained import ContainedNames
from .words.matcher import Link, WordMatcher
from .words.pruning import Queries
from .words.rarity import Rarity, lay_out

_RARE_FAMILY_NAME = float(np.float32(SCORES.rare_family_name))  # As weights are stored.
_NO_PAIRS = np.empty((0, 2), np.int64)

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


class Batch:
    """Some customers' names, made ready once for the search of every segment."""

    def __init__(
        self, customers: Sequence[Customer], least: float, rarity: Rarity, clsl: Clsl
    ) -> None:
        self.customers, self.least = customers, least
        self.names = names = [name for customer in customers for name in customer.names]
        self.owners = owners = [at for at, one in enumerate(customers) for _ in one.names]
        table = rarity.weigh(lay_out(names))
        self.queries = Queries(table, summarise_customers(customers)[owners], least)
        self.exact = Keys.of([name.keys for name in names])
        theirs = [customers[owner] for owner in owners]
        self.dated = [
            dated_keys(one, name) if one.birth_dates else ()
            for one, name in zip(theirs, names, strict=True)
        ]
        self.dated_keys = Keys.of(self.dated) if any(self.dated) else None
        countries = {
            at: theirs[at].all_country_bits()
            for at, name in enumerate(names)
            if may_have_acronym(name)
        }
        self.forms = AskedForms(names, table, countries, clsl) if countries else None

    def hit(self, search: Search, score: float, query: int, listed: int) -> NameHit:
        """Pair one of the names with a listed one."""
        return NameHit(search, score, self.owners[query], self.names[query], listed)


class NameSearch:
    """The searches of one index. Without a `review` threshold, nothing is pruned."""

    def __init__(
        self, part: Indexed, clsl: Clsl, rarity: Rarity, prior: ListPrior, review: float | None
    ) -> None:
        self.entity, arrays, self.prior = part.entity, part.arrays, prior
        self._reach = math.inf
        if review is not None:
            self._reach = 1 + PRUNING.wider * max(0.0, PRUNING.tuned_at - review)
        table = listed_table(arrays)
        self.listed = ListedNames(table, arrays["details"], arrays["details_bounds"]).at
        self._exact, self._dated = keyed(arrays, "exact"), keyed(arrays, "dated")
        self._numbers = keyed(arrays, "numbers")
        self._words = WordMatcher(table, arrays, rarity)
        runs = keyed(arrays, "runs")
        self._contained = ContainedNames(self.entity, self.listed, runs, self._words)
        self._acronyms = AcronymMatcher(ListedForms(table, arrays, self.listed), clsl, prior)

    def shared_numbers(self, customers: Sequence[Customer]) -> list[dict[int, IdentifierHit]]:
        """Return, for each customer, the best shared number by entry."""
        hits: list[dict[int, IdentifierHit]] = [{} for _ in customers]
        if any(one.numbers for one in customers):
            keys = Keys.of([[given.number.key for given in one.numbers] for one in customers])
            for at, entry in find_keys(self._numbers, keys):
                entity = self.entity(entry)
                if entity and (hit := shared_number(customers[at].numbers, entity)):
                    hits[at][entry] = hit
        return hits

    def search(
        self, batch: Batch, is_settled: Settled
    ) -> Iterator[tuple[NameHit, ListedName, Entity]]:
        """Yield the pairs of names that countries and birth dates could make matches."""
        for hit in self._hits(batch, is_settled):
            listed = self.listed(hit.listed)
            if (entity := self.entity(listed.entity)) is None:
                continue
            if hit.search != "exact":
                if are_comparable(hit.name, listed.name, batch.customers[hit.owner]):
                    yield hit, listed, entity
            elif other_characters_cost(hit.name, listed.name, entity):
                yield replace(hit, search="fuzzy"), listed, entity
            else:
                yield hit, listed, entity

    def _hits(self, batch: Batch, is_settled: Settled) -> Iterator[NameHit]:
        by_words: dict[tuple[int, int], float] = {}
        dated = owners_of(self._dated, batch.dated_keys) if batch.dated_keys else _NO_PAIRS
        yield from self._by_words(batch, dated, by_words)
        yield from self._by_acronym(batch, is_settled)
        yield from self._by_family_name(batch, dated)
        yield from self._by_containment(batch, by_words)

    def candidates(self, some: Sketches, queries: Queries) -> Ints:
        """Return the sketch of each customer whom a name or a number could pair with an entry."""
        forms = forms_of(some.shorts, some.long_countries, some.long_names, queries.table)
        as_short, as_long = self._acronyms.plausible(forms, queries.least)
        similar = self._words.similar(queries, _NO_PAIRS, self._reach)
        tables = (self._exact, self._dated, self._numbers)
        owners = (
            np.array([at for own in tables for at, _ in find_keys(own, some.keys)], np.int64),
            some.name_owners[[query for query, _, _ in similar]],
            some.name_owners[self._contained.candidates(queries)],
            some.short_owners[as_short["short"]],
            some.name_owners[as_long["long"]],
        )
        return np.concatenate(owners)

    def links(self, hits: Sequence[NameHit]) -> list[list[Link]]:
        """Say how the words of each two names pair up."""
        return self._words.links([hit.name for hit in hits], [hit.listed for hit in hits])

    def _by_words(
        self, batch: Batch, dated: Ints, scores: dict[tuple[int, int], float]
    ) -> Iterator[NameHit]:
        """Also note the `scores`. The `dated` pairs share a word and a birth date."""
        pairs = find_keys(self._exact, batch.exact)
        yield from (batch.hit("exact", 1.0, query, listed) for query, listed in pairs)
        exact = set(pairs)
        for query, listed, score in self._words.similar(batch.queries, dated, self._reach):
            ours, theirs = batch.names[query], self.listed(listed).name
            left_to_twin = ours.is_person != theirs.is_person and (ours.has_twin or theirs.has_twin)
            if (query, listed) not in exact and not left_to_twin:
                scores[query, listed] = score
                yield batch.hit("fuzzy", score, query, listed)

    def _by_acronym(self, batch: Batch, is_settled: Settled) -> Iterator[NameHit]:
        def is_open(query: int, listed: int) -> bool:
            return not is_settled(batch.owners[query], self.listed(listed).entity)

        if batch.forms:
            prune = self._reach < math.inf
            for hit in self._acronyms.search(batch.forms, batch.least, is_open, prune=prune):
                owner, name = batch.owners[hit.query], batch.names[hit.query]
                yield NameHit("acronym", hit.score, owner, name, hit.listed, hit)

    def _by_containment(
        self, batch: Batch, by_words: dict[tuple[int, int], float]
    ) -> Iterator[NameHit]:
        def type_of(query: int) -> str | None:
            return batch.customers[batch.owners[query]].record.type

        found = self._contained.find(batch.names, batch.queries, type_of, by_words)
        for query, name, listed, score in found:
            yield NameHit("contained", score, batch.owners[query], name, listed)

    def _by_family_name(self, batch: Batch, dated: Ints) -> Iterator[NameHit]:
        for query, number in sorted({(query, number) for query, number in dated.tolist()}):
            listed = self.listed(number)
            family, weights = family_words(listed.name), self._words.weights(number)
            rare = [at for at in family if weights[at] >= _RARE_FAMILY_NAME]
            entity = self.entity(listed.entity)
            if entity and {*batch.dated[query]} & {*listed_keys(listed.name, entity, rare)}:
                hit = batch.hit("family", SCORES.family_name, query, number)
                [links] = self.links([hit])
                if any(k.listed[0] in family and k.alike >= WORDS.least_joined for k in links):
                    yield hit
