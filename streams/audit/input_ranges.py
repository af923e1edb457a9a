"""Choose the offsets of an input topic that an audit covers."""

from collections.abc import Callable
from datetime import datetime

from ...schemas.errors import InputError
from ..kafka import Reader
from ..kafka.reader import Ranges


def input_ranges(
    reader: Reader,
    topic: str,
    *,
    since: datetime | None,
    until: datetime | None,
    partition: int | None,
    offsets: range,
    notify: Callable[[str], object],
) -> Ranges:
    """Return what lies within every bound, and tell of offsets that retention has deleted."""
    ranges = {
        held: range(max(span.start, offsets.start), min(span.stop, offsets.stop))
        for held, span in reader.ranges(topic, since=since, until=until).items()
        if partition in (None, held.partition)
    }
    if not ranges:
        raise InputError(f"{topic} has no partition {partition}")
    for held, span in reader.ranges(topic).items():
        if held in ranges and offsets.start < span.start == ranges[held].start:
            notify(
                f"{topic} partition {held.partition}: retention has deleted the offsets "
                f"below {span.start}, which cannot be checked."
            )
    return ranges
