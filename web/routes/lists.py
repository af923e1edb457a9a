"""The lists' ages and entries."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path, Query
from pydantic import BaseModel, Field

from ...models.alignment.pairs import check_pair
from ...schemas.entities import Entity
from ...schemas.errors import InputError, NoWatchlistError
from ...schemas.matches import LetterAlignment
from ...schemas.settings.screening import ScreeningSettings
from ...storage.watchlist import ListInfo, UpdateFailures
from ..access import Serving, holder_of
from ..keys import RIGHTS
from .examples import example

router = APIRouter(prefix="/v1", tags=["Lists"], dependencies=[Depends(holder_of(*RIGHTS))])

_LIST: dict[str, Any] = {
    "description": "The list's name.",
    "openapi_examples": example("watchlist"),
}
_ENTRY: dict[str, Any] = {
    "description": "The publisher's id.",
    "openapi_examples": example("demo-1"),
}
_MOST_NAMES = 50


class ListStatus(BaseModel):
    """One list."""

    name: str = Field(description="The name that matches give.")
    entities: int = Field(description="How many entries it has.")
    checked_at: datetime | None = Field(description="When it was last loaded or found unchanged.")
    changed_at: datetime | None = Field(description="When its entries last changed.")
    released_on: str | None = Field(description="The publisher's own date, if its file has one.")
    age_seconds: float | None = Field(description="Since `checked_at`; null if it never loaded.")
    stale: bool = Field(description="Whether it is too old, or never loaded.")
    failed_updates: int = Field(description="Since the last success.")
    last_failure: str | None = Field(description="Why the last of those failed.")


class Lists(BaseModel):
    """The lists in use, and any that has never loaded although an update was tried."""

    version: str | None = Field(description="The `watchlist_version`; null with no list.")
    entities: int = Field(description="How many entries all lists have.")
    lists: list[ListStatus] = Field(description="In order of name.")
    kept_customers: int = Field(description="How many customers are monitored.")
    rescreen_pending: int = Field(description="How many of them are due to be screened again.")


def list_status(
    name: str, info: ListInfo | None, failures: UpdateFailures | None, settings: ScreeningSettings
) -> ListStatus:
    """Describe a list, which has no `info` if it has never loaded."""
    age = datetime.now(UTC) - info.checked_at if info else None
    hours = settings.max_list_age_hours
    return ListStatus(
        name=name,
        entities=info.entities if info else 0,
        checked_at=info.checked_at if info else None,
        changed_at=info.changed_at if info else None,
        released_on=info.released_on if info else None,
        age_seconds=None if age is None else round(age.total_seconds(), 3),
        stale=age is None or bool(hours and age / timedelta(hours=1) > hours),
        failed_updates=failures.count if failures else 0,
        last_failure=failures.reason if failures and failures.count else None,
    )


@router.get("/lists", summary="Show each list's age")
def lists(service: Serving) -> Lists:
    """These are the lists that this server screens against now."""
    snapshot = None
    with suppress(NoWatchlistError):
        snapshot = service.engine().snapshot
    infos = {info.name: info for info in snapshot.lists} if snapshot else {}
    failures = service.watchlist.failures()
    return Lists(
        version=snapshot.version if snapshot else None,
        entities=sum(info.entities for info in infos.values()),
        lists=[
            list_status(name, infos.get(name), failures.get(name), service.screening_settings)
            for name in sorted({*infos, *failures})
        ],
        kept_customers=service.cases.customers.count(),
        rescreen_pending=service.cases.customers.count_due(),
    )


@router.get(
    "/lists/{list}/entities/{id:path}",
    summary="Read a whole list entry",
    response_model_exclude={"first_reading"},
)
def list_entry(
    service: Serving,
    list: Annotated[str, Path(**_LIST)],
    id: Annotated[str, Path(**_ENTRY)],
    version: Annotated[str | None, Query(description="By default, the live one.")] = None,
) -> Entity:
    """With an event's `watchlist_version` as `version`, it is the entry as it was then."""
    snapshot = service.live
    if snapshot and version in (None, snapshot.version):
        if entity := snapshot.entities.find(list, id):
            return entity
        raise HTTPException(404, f"version {snapshot.version} has no such list or entry")
    try:
        return service.watchlist.entry(list, id, version)
    except InputError as error:
        raise HTTPException(404, str(error)) from None


@router.get("/long-name", summary="Find the name that a listed acronym stands for")
async def long_name(
    service: Serving,
    list: Annotated[str, Query(**_LIST)],
    id: Annotated[str, Query(**_ENTRY)],
    name: Annotated[str, Query(description="The acronym.", openapi_examples=example("NRB"))],
) -> LetterAlignment | None:
    """It is the one among the live entry's names that fits best, or null if none fits."""
    entity = service.live and service.live.entities.find(list, id)
    names = (entity.name, *entity.aliases, *entity.weak_aliases) if entity else ()
    pairs = [(name, long) for long in names if _may_stand_for(name, long)][:_MOST_NAMES]
    found = await service.alignments.submit(pairs, len(pairs)) if pairs else []
    fits = [(one, long) for one, (_, long) in zip(found, pairs, strict=True) if one.match]
    best, long = max(fits, key=lambda fit: fit[0].score, default=(None, ""))
    return best and LetterAlignment(short=name, long=long, positions=best.positions or [])


def _may_stand_for(short: str, long: str) -> bool:
    """A name that has the acronym as a word, such as `KKBC Ltd`, explains nothing."""
    with suppress(InputError):
        check_pair(short, long)
        words = long.casefold().replace(",", " ").split()
        return len(words) > 1 and len(long) > 2 * len(short) and short.casefold() not in words
    return False
