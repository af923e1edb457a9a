"""An alert stands for every entry that is the same party, each under an id of its own."""

from collections.abc import Container

from ...schemas.reviews import Alert, GroupedEntry


def ids_of(alert: Alert) -> list[str]:
    """Return the ids that a decision on an alert is logged under, its own first."""
    return [alert.alert_id, *[one.alert_id for one in alert.grouped]]


def best_score(alert: Alert) -> float | None:
    """Return the score that places an alert in the queue; None unless it is on a match."""
    if not alert.grouped:
        return alert.match and alert.match.score
    return alert.match and max([alert.match.score, *(one.match.score for one in alert.grouped)])


def each_entry(alert: Alert) -> list[Alert]:
    """Return the alerts that a group's entries would be alone."""
    alone = alert.model_copy(update={"grouped": []})
    return [alone, *(alone.model_copy(update=vars(one)) for one in alert.grouped)]


def regrouped(alert: Alert, decided: Container[str], waiting: Container[str]) -> Alert | None:
    """Leave out the decided entries. A group that already waits keeps its id."""
    if not (alert.grouped and alert.match and alert.entity):
        return None if alert.alert_id in decided else alert
    own = GroupedEntry(alert_id=alert.alert_id, match=alert.match, entity=alert.entity)
    entries = [one for one in (own, *alert.grouped) if one.alert_id not in decided]
    entries.sort(key=lambda one: one.alert_id not in waiting)
    return (
        alert.model_copy(update={**vars(entries[0]), "grouped": entries[1:]}) if entries else None
    )
