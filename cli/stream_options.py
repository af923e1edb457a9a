"""Options that the commands which read topics share."""

import re
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Annotated

import typer

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


class RoleName(StrEnum):
    """The two halves of the service."""

    SCREENING = "screening"
    EXPANSION = "expansion"


def _moment(text: str) -> datetime:
    try:
        if ago := re.fullmatch(r"(\d+)([smhd])", text):
            return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        moment = datetime.fromisoformat(text)
    except (ValueError, OverflowError):
        raise typer.BadParameter("write 2026-01-05, 2026-01-05T09:30 or an age like 2h") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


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
