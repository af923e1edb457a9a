"""Screen against a few entries only, to find whom a change of the list affects."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...models.names.customers import Customer, read_customer
from ...models.names.matcher import Matcher
from ...schemas.errors import InputError
from ...schemas.inputs import CustomerRecord
from ...schemas.matches import Match

Records = Iterable[CustomerRecord | Mapping[str, Any]]

_SKETCHES_AT_ONCE = 2048


def parse_batch(records: Records) -> list[CustomerRecord]:
    """Validate records, saying which one is at fault."""
    if isinstance(records, str | Mapping | CustomerRecord):
        raise InputError("expected a batch of records; put a single one in a list")
    parsed: list[CustomerRecord] = []
    for number, record in enumerate(records):
        try:
            parsed.append(CustomerRecord.parse(record))
        except InputError as error:
            raise InputError(f"record {number}: {error}") from None
    return parsed


def read_batch(records: Records) -> list[Customer]:
    """Validate records and read their names, countries and dates."""
    return list(map(read_customer, parse_batch(records)))


class Selection:
    """Some entries, scored as the whole list would score them. Threads may share it."""

    def __init__(self, matcher: Matcher, review_threshold: float) -> None:
        self._matcher, self._review_threshold = matcher, review_threshold

    def alerts(self, records: Records) -> list[list[Match]]:
        """Return each record's alerts on these entries, best first."""
        return self._matcher.match(read_batch(records), self._review_threshold)

    def candidates(self, sketches: Sequence[bytes]) -> list[int]:
        """Return the positions of all sketches that alert on these entries, and of a few more."""
        return [
            start + position
            for start in range(0, len(sketches), _SKETCHES_AT_ONCE)
            for position in self._matcher.candidates(
                sketches[start : start + _SKETCHES_AT_ONCE], self._review_threshold
            )
        ]
