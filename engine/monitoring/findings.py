"""An event together with the alerts behind it, before and after dismissals."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...models.corporate.ownership import entry_name, grounds_of, without
from ...models.screening.parsing.customers import read_customer, read_related
from ...schemas.entities import Entity
from ...schemas.events import content_hash
from ...schemas.flags import Flag
from ...schemas.inputs import CustomerRecord
from ...schemas.matches import Decision, Match, MatchEvent
from ...schemas.reviews import Alert, Ground, Position, Setup
from ...storage.watchlist import Snapshot
from .identities import alert_id, flag_id, newly_hit, party_identity, record_identity

Decide = Callable[[Iterable[Match]], Decision]
_MOST_LINKS = 100


class Hit(NamedTuple):
    """A match that is high enough to be an alert."""

    match: Match
    entity: Entity
    level: Decision


@dataclass(slots=True)
class Finding:
    """What screening one record found."""

    record: CustomerRecord
    event: MatchEvent
    snapshot: Snapshot
    setup: Setup | None = None
    hits: dict[str, Hit] = field(default_factory=lambda: {})
    """By alert id, dismissed or not. A party who has two roles has one."""
    flags: dict[str, Flag] = field(default_factory=lambda: {})
    """By alert id, as they are before any dismissal."""
    subjects: dict[str, tuple[str, str]] = field(default_factory=lambda: {})
    """By alert id, a hit's list and entity id, or no list and what a flag is about."""
    sketch: bytes = b""
    _ids: dict[tuple[str | None, str], str] = field(default_factory=lambda: {})
    """Of each alert's party and entry, or party and place."""

    @classmethod
    def of(
        cls,
        record: CustomerRecord,
        event: MatchEvent,
        snapshot: Snapshot,
        decide: Decide,
        setup: Setup | None = None,
    ) -> "Finding":
        """Name an event's alerts."""
        finding = cls(record, event, snapshot, setup)
        if event.decision == "clear":
            return finding
        parties = {path: (one, party_identity(record, one)) for path, one in record.parties()}
        for match in event.matches:
            entity, (party, identity) = snapshot.entities.find(*_entry(match)), parties[match.party]
            if entity and (level := decide([match])) != "clear":
                key = alert_id(identity, entity, newly_hit(party, entity, match.name))
                finding._ids[subject_of(match)] = key
                finding.hits.setdefault(key, Hit(match, entity, level))
                finding.subjects[key] = _entry(match)
        for flag in event.flags:
            party, _ = subject = subject_of(flag)
            finding._ids[subject] = key = flag_id(parties[party][1], flag, finding._ids)
            finding.flags.setdefault(key, flag)
            finding.subjects[key] = "", subject[1]
        return finding

    @property
    def result(self) -> str:
        """A hash that ignores dismissals, and scores that drift without crossing a line."""
        levels = sorted((key, hit.level) for key, hit in self.hits.items())
        besides = sorted(self.flags) + ["left out"] * bool(self.event.matches_left_out)
        return content_hash(levels or self.event.decision, *besides)

    def suppress(self, dismissals: Mapping[str, str], decide: Decide) -> None:
        """Take the dismissed alerts out of the event's decision."""
        if not (gone := {subject for subject, key in self._ids.items() if key in dismissals}):
            return
        event = self.event
        event.suppressed = [one for one in event.matches if subject_of(one) in gone]
        event.matches = [one for one in event.matches if subject_of(one) not in gone]
        weighed = [without(one, gone) if one.kind == "ownership" else one for one in event.flags]
        event.suppressed_flags = [one for one in weighed if one and subject_of(one) in gone]
        event.flags = [one for one in weighed if one and subject_of(one) not in gone]
        event.decision = decide(event.matches)
        if event.decision == "clear" and (event.flags or self._is_in_doubt()):
            event.decision = "review"
        event.event_id = content_hash(event.event_id, sorted({self._ids[one] for one in gone}))

    def _is_in_doubt(self) -> bool:
        unread = (one.doubtful for one in (read_customer(self.record), *read_related(self.record)))
        return bool(self.event.matches_left_out) or any(unread)

    def alerts(self, position: Position | None = None) -> list[Alert]:
        """Return what an analyst has to look at: each flag, and each group of a party's hits."""
        event, record = self.event, self.record
        if event.decision == "clear":
            return []
        shared = {
            "raised_at": event.emitted_at,
            "event_id": event.event_id,
            "customer": record.model_copy(update={"metadata": {}}) if record.metadata else record,
            "match": None,
            "entity": None,
            "warnings": event.warnings,
            "position": position,
            "trigger": event.trigger,
            "watchlist_version": event.watchlist_version,
        }
        own = [*(self._flag_alerts() if event.flags else ()), *self._group_alerts()]
        own = own or [{"alert_id": alert_id(record_identity(self.record), None)}]
        return [Alert.model_validate(shared | fields) for fields in own]

    def _flag_alerts(self) -> Iterator[dict[str, Any]]:
        for key, flag in {
            self._ids[subject_of(one)]: one for one in self.event.flags[::-1]
        }.items():
            grounds = [
                Ground(alert_id=self._ids[one], party=one[0], entry=one[1])
                for one in (grounds_of(flag) if flag.kind == "ownership" else ())
                if one in self._ids
            ]
            yield {"alert_id": key, "flag": flag, "rests_on": grounds}

    def _group_alerts(self) -> Iterable[dict[str, Any]]:
        dismissed = set(map(subject_of, self.event.suppressed))
        groups: dict[tuple[str | None, str | None], dict[str, Any]] = {}
        for key, (match, entity, _) in self.hits.items():
            if not (dismissed and subject_of(match) in dismissed):
                entry = {"alert_id": key, "match": match, "entity": for_review(entity)}
                first = groups.setdefault((match.party, match.group), entry)
                if first is not entry:
                    first.setdefault("grouped", []).append(entry)
        return groups.values()


def for_review(entity: Entity) -> Entity:
    """A holding company may have thousands of links, and an alert must fit in one message."""
    if len(entity.links) <= _MOST_LINKS and entity.first_reading is None:
        return entity
    return entity.model_copy(update={"links": entity.links[:_MOST_LINKS], "first_reading": None})


def _entry(match: Match) -> tuple[str, str]:
    return match.list, match.entity_id


def subject_of(found: Match | Flag) -> tuple[str | None, str]:
    """Return the party, and the entry, place or ownership that an alert is on."""
    if isinstance(found, Match):
        return found.party, entry_name(found.list, found.entity_id)
    return (found.party, found.place) if found.kind == "place" else (None, found.kind)
