"""What holds for a whole release: its publisher and its date."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from ...models.text.dates import read_dates
from ..files.source import Source
from .entries import Entry
from .plain_entries import PlainEntry, as_entry
from .vocabulary import vocabulary

_STATED = re.compile(
    r"""(?:dateGenerated=["']|generationDate=["']|dataAsOf>)(?P<iso>\d{4}-\d\d-\d\d)"""
    r"|Publish_Date>(?P<american>[\d/]{8,10})"
    r"""|\A"?(?:Report Date|Last Updated)\W{1,4}(?P<british>\d\d?[-/ .]\w+[-/ .]\d{2,4})"""
)
_TITLE_CHARS = 2000


def with_publisher(entries: Iterable[Entry | PlainEntry], publisher: str) -> Iterator[Entry]:
    """Give entries the topic, the reference and the page that follow from their publisher."""
    usual: dict[str, str] = vocabulary("publishers")["entries"].get(publisher, {})
    for entry in map(as_entry, entries):
        entry.add("topics", usual.get("topic", ""))
        entry.add("references", usual.get("reference", "").format(id=entry.id))
        if not any(detail == "url" for detail, _ in entry.details):
            entry.add("url", usual.get("page", "").format(id=quote(entry.id, safe="")))
        yield entry


def release_date(source: Source, entries: Iterable[Entry | PlainEntry]) -> str | None:
    """Return the date at the top of a file or, failing that, the latest that its rows give."""
    if not source.is_workbook and (found := _STATED.search(source.head[:_TITLE_CHARS])):
        order = "month-first" if found["american"] else "day-first"
        return next(iter(read_dates(found[found.lastgroup or 0], order=order)), None)
    days = (day for entry in entries for detail, day in entry.details if detail == "released_on")
    return max(days, default=None)
