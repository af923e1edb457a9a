"""What alerts and decisions are found by."""

import time
from collections.abc import Iterable
from functools import lru_cache

from ...schemas.matches import Trigger
from ...schemas.reviews import Alert, ReviewDecision
from ...schemas.searches import AlertSearch, DecisionSearch, MatchSearch, Page, Search
from ..indexes import Card, Found, Index, Query
from ..indexes.cards import EVERY_ROW
from ..indexes.terms import (
    LATEST,
    PROPOSED,
    Span,
    digest,
    exactly,
    hashed,
    id_term,
    milliseconds,
    newest_first,
    word_terms,
    words_of,
)
from ..records.transaction import ALERTS, DECISIONS
from .groups import best_score

ALERT_INDEX = Index(ALERTS, "alert-cards", "alert-index")
DECISION_INDEX = Index(DECISIONS, "decision-cards", "decision-index")

UNSCORED = 2.0
"""Puts first the flags, and the names that could not be screened."""

_HOUR = 3_600_000


def alert_card(alert: Alert, *, proposed: bool) -> Card:
    """The best score comes first, and among equals the oldest."""
    at, score = milliseconds(alert.raised_at), best_score(alert)
    found = [alert, *alert.grouped]
    matches = [one.match for one in found if one.match]
    names = [alert.customer.name, *[match.name for match in matches]]
    names += [match.evidence.query for match in matches]
    names += [one.entity.name for one in found if one.entity]
    trigger = alert.trigger or (None if alert.customer.monitor else "record")
    terms = _terms(alert.customer.id, trigger, {match.list for match in matches}, names)
    terms += [_hour_term(at), _day_term(at), *[PROPOSED] * proposed]
    rank = f"{_score_rank(score or UNSCORED)}{at:012x}"
    return Card(rank, terms, digest(alert.customer.id), at, score)


def proposed_card(card: Card) -> Card:
    """Note on an alert's card that it waits for a second approval."""
    return card if PROPOSED in card.terms else card._replace(terms=[*card.terms, PROPOSED])


def decision_card(decision: ReviewDecision, name: str) -> Card:
    """The newest comes first. `name` is the customer's, which erasure takes out again."""
    at, score = milliseconds(decision.decided_at), decision.score
    names = [decision.listed_name, decision.reviewer, name]
    terms = _terms(decision.customer_id, decision.trigger, filter(None, [decision.list]), names)
    terms += [f"v:{decision.verdict}", *[PROPOSED] * (not decision.final)]
    terms += [] if score is None else [_score_term(score)]
    return Card(newest_first(at), terms, digest(decision.customer_id), at, score, name)


def _terms(
    customer_id: str, trigger: Trigger | None, lists: Iterable[str], names: Iterable[str | None]
) -> list[str]:
    # Format 1 did not note the trigger, and either filter should find such a row.
    triggers = [EVERY_ROW + one for one in ([trigger] if trigger else ["record", "list_change"])]
    listed = sorted(map(_list_term, lists))
    return [*triggers, id_term(customer_id), *listed, *word_terms(names)]


@lru_cache
def _list_term(name: str) -> str:
    return hashed("l", name)


def _score_rank(score: float) -> str:
    return f"{round((UNSCORED - score) * 10_000):05}"


def _score_term(score: float) -> str:
    return f"n:{int(score * 20):02}"


def _hour_term(at: int) -> str:
    return f"h:{at // _HOUR:07x}"


def _day_term(at: int) -> str:
    return f"d:{at // (24 * _HOUR):06x}"


def log_query(search: Search) -> Query:
    """Return a query for an index that has the newest first."""
    query = _query(search)
    if query.times == Query().times:
        return query
    return query._replace(places=(newest_first(query.times[1]), f"{newest_first(query.times[0])}~"))


def alert_query(search: AlertSearch) -> Query:
    """Return the query for a search of the queue."""
    query = _of_matches(_query(search), search, search.state)
    if query.times != Query().times:
        is_brief = min(query.times[1], 1000 * time.time()) - query.times[0] <= 12 * _HOUR
        query = _within(query, *map(_hour_term if is_brief else _day_term, query.times))
    if scores := query.scores:
        query = query._replace(places=(_score_rank(scores[1]), f"{_score_rank(scores[0])}~"))
    return query


def decision_query(search: DecisionSearch) -> Query:
    """Return the query for a search of the decision log."""
    query = _of_matches(log_query(search), search, search.state)
    if search.verdict:
        query = _within(query, f"v:{search.verdict}", f"v:{search.verdict}")
    return _within(query, *map(_score_term, query.scores)) if query.scores else query


def _within(query: Query, first: str, last: str) -> Query:
    return query._replace(spans=(*query.spans, (first, exactly(last)[1])))


def _query(search: Search) -> Query:
    def ago(hours: float | None, otherwise: int) -> int:
        return otherwise if hours is None else max(0, round(1000 * time.time() - hours * _HOUR))

    text, key = search.q.strip(), search.customer_id
    return Query(
        spans=() if key is None else (exactly(id_term(key)),),
        customer=None if key is None else digest(key),
        id=id_term(text) if text else None,
        words=tuple(words_of(text)),
        times=(ago(search.max_age_hours, 0), ago(search.min_age_hours, LATEST)),
    )


def _of_matches(query: Query, search: MatchSearch, state: str | None) -> Query:
    terms = [
        search.list and _list_term(search.list),
        search.trigger and EVERY_ROW + search.trigger,
        PROPOSED if state == "proposed" else None,
    ]
    spans: list[Span] = [exactly(term) for term in terms if term]
    least, most = search.min_score, search.max_score
    return query._replace(
        spans=(*query.spans, *spans),
        without=None if state in (None, "proposed") else PROPOSED,
        scores=None if least is most is None else (least or 0, 1 if most is None else most),
    )


def page_of(found: Found, damaged: int) -> Page:
    """Describe a page, of which so many rows could not be read."""
    exact = found.total_is_exact
    return Page(total=found.total, total_is_exact=exact, next=found.next, damaged=damaged)
