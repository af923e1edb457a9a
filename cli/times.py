"""Moments and intervals on the command line."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

_UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}
_LENGTH = re.compile(r"(?P<number>\d{1,6}(?:\.\d+)?) ?(?P<unit>[smhd]?)")
_LONGEST_INTERVAL = 366 * _UNIT_SECONDS["d"]


def _seconds(length: re.Match[str]) -> float:
    return float(length["number"]) * _UNIT_SECONDS[length["unit"]]


def _interval(text: str) -> float:
    length = _LENGTH.fullmatch(text.strip().lower())
    if not length or not _seconds(length):
        raise typer.BadParameter("write it as 90s, 30m, 6h or 1d")
    return min(_seconds(length), _LONGEST_INTERVAL)


def _moment(text: str) -> datetime:
    try:
        if (age := _LENGTH.fullmatch(text.strip().lower())) and age["unit"]:
            return datetime.now(UTC) - timedelta(seconds=_seconds(age))
        moment = datetime.fromisoformat(text)
    except (ValueError, OverflowError):
        raise typer.BadParameter("write 2026-01-05, 2026-01-05T09:30 or an age like 2h") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


Every = Annotated[
    float | None,
    typer.Option(parser=_interval, metavar="INTERVAL", help="Keep running; for example 30m or 6h."),
]
Since = Annotated[
    datetime | None,
    typer.Option(
        parser=_moment,
        metavar="TIME",
        help="Start here: a date or time (UTC unless it says otherwise), or an age like 2h.",
    ),
]
Until = Annotated[
    datetime | None, typer.Option(parser=_moment, metavar="TIME", help="End before this time.")
]


def check_period(since: datetime | None, until: datetime | None) -> None:
    """Refuse a period that can hold nothing, which would pass for a clean result."""
    if since and until and since >= until:
        raise typer.BadParameter("--since must be earlier than --until")
