"""`/match`, `/catalog`, `/algorithms` and `/entities`."""

from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, HTTPException, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from ...engine.monitoring import Finding
from ...schemas.matches import Decision
from ..access import Serving, holder_of
from ..routes.examples import example
from ..routes.lists import list_status
from ..service import Screening
from .entities import Directory, YenteEntity, YenteResult, qualified_id, schema_of
from .filters import ALGORITHM, EVERY_LIST, YENTE_ALGORITHMS, MatchOptions, chosen_lists, has_topic
from .queries import MAX_QUERIES, MatchRequest, ReadQuery, read_query

router = APIRouter(tags=["yente"], dependencies=[Depends(holder_of("screen"))])

_EXAMPLE = {"schema": "Company", "properties": {"name": ["NRB"], "country": ["se"]}}


class Total(BaseModel):
    """How many results reach the threshold, before `limit` applies."""

    value: int = Field(description="The number.")
    relation: Literal["eq"] = Field(default="eq", description="Always `eq`.")


class QueryResponse(BaseModel):
    """The results of one query. The last three fields are its event's, before any filter."""

    status: int = Field(default=200, description="Always 200.")
    total: Total = Field(description="How many match.")
    query: dict[str, Any] = Field(description="The query as it was read.")
    results: list[YenteResult] = Field(description="Best first.")
    event_id: str = Field(description="The event's id.")
    decision: Decision = Field(description="The event's decision.")
    warnings: list[str] = Field(description="The event's warnings.")


class MatchResponse(BaseModel):
    """The results under the keys of their queries."""

    limit: int = Field(description="The most results for each query.")
    responses: dict[str, QueryResponse] = Field(description="By the query's key.")


@router.post("/match/{dataset}", summary="Match parties, as yente does")
async def match(
    service: Serving,
    request: Request,
    response: Response,
    dataset: Annotated[
        str, Path(description="`default` or a list's name.", openapi_examples=example("default"))
    ],
    options: Annotated[MatchOptions, Query()],
    body: Annotated[MatchRequest, Body(examples=[{"queries": {"q": _EXAMPLE}}])],
) -> MatchResponse:
    """Nothing is kept or queued for review."""
    engine = service.loaded or await run_in_threadpool(service.engine)
    service.check_ready()
    chosen_lists(dataset, options, engine.snapshot)
    if options.algorithm not in ("best", ALGORITHM, *YENTE_ALGORITHMS):
        raise HTTPException(400, f"the algorithm must be best, {ALGORITHM} or one of yente's")
    if body.config:
        raise HTTPException(400, f"the algorithm {ALGORITHM} has no config keys")
    if not 0 < len(body.queries) <= MAX_QUERIES:
        raise HTTPException(400, f"send from 1 to {MAX_QUERIES} queries")
    queries = {key: read_query(key, query) for key, query in body.queries.items()}
    least = min(options.threshold, options.cutoff)
    job = Screening([query.record for query in queries.values()], least, remember=False)
    findings = await service.screenings.submit(job, len(queries))
    snapshot = findings[0].snapshot
    lists, directory = chosen_lists(dataset, options, snapshot), Directory(snapshot)
    response.headers["x-batch-size"] = str(len(queries))
    responses = {
        key: _respond(key, query, finding, options, lists, directory)
        for (key, query), finding in zip(queries.items(), findings, strict=True)
    }
    return MatchResponse(limit=options.limit, responses=responses)


def _respond(
    key: str,
    query: ReadQuery,
    finding: Finding,
    options: MatchOptions,
    lists: set[str],
    directory: Directory,
) -> QueryResponse:
    event = finding.event
    # yente's clients take an empty result for clear, and have no other way to hear of doubt.
    if event.decision != "clear" and not finding.hits and query.record.name:
        causes = [flag.detail for flag in event.flags] + event.warnings
        raise HTTPException(400, f"query {key}: {'; '.join(causes)}")
    results = [
        directory.result(entity, found, options.threshold)
        for found in event.matches
        if found.list in lists
        and found.score >= min(options.threshold, options.cutoff)
        and (entity := finding.snapshot.entities.find(found.list, found.entity_id))
        and schema_of(entity) not in options.exclude_schema
        and has_topic(entity, options.topics)
        and {directory.id_of(entity), qualified_id(entity)}.isdisjoint(options.exclude_entity_ids)
    ]
    replaced = f"scored by {ALGORITHM}, in place of {options.algorithm}"
    return QueryResponse(
        total=Total(value=sum(result.match for result in results)),
        query=query.echo,
        results=results[: options.limit],
        event_id=event.event_id,
        decision=event.decision,
        warnings=event.warnings + ([replaced] if options.algorithm in YENTE_ALGORITHMS else []),
    )


@router.get("/entities/{entity_id:path}", summary="Read a list entry")
def read_entity(
    service: Serving,
    request: Request,
    entity_id: Annotated[
        str, Path(description="A result's `id`.", openapi_examples=example("watchlist:demo-1"))
    ],
    nested: Annotated[bool, Query(description="`false` gives related entries by id.")] = True,
) -> YenteEntity:
    """`LIST:ID` always works; the id alone does if no other live list has it."""
    directory = Directory(service.engine().snapshot)
    if entity := directory.get(entity_id):
        return directory.entity(entity, nested=nested)
    raise HTTPException(404, "no such entity; write an id that two lists share as LIST:ID")


@router.get("/catalog", summary="List the datasets")
def catalog(service: Serving) -> dict[str, Any]:
    """Each list is a dataset, and `default` is all of them."""
    snapshot, settings = service.engine().snapshot, service.screening_settings
    stale = {i.name: list_status(i.name, i, None, settings).stale for i in snapshot.lists}

    def dataset(name: str, version: str, size: int, is_stale: bool, at: datetime) -> dict[str, Any]:
        # Marble reads the data's age from this, and its older releases cut off four characters.
        indexed = f"{at:%Y%m%d%H%M%S}-{version[:3]}"
        versions = {"version": version, "index_version": indexed, "index_current": not is_stale}
        return {"name": name, "title": name, "entity_count": size, "load": True, **versions}

    datasets: list[dict[str, Any]] = [
        dataset(info.name, info.digest[:32], info.entities, stale[info.name], info.checked_at)
        | {"updated_at": info.changed_at, "last_export": info.checked_at, "children": []}
        for info in snapshot.lists
    ]
    if stale and EVERY_LIST[0] not in stale:
        oldest = min(info.checked_at for info in snapshot.lists)
        every = dataset(
            EVERY_LIST[0], snapshot.version, len(snapshot.entities), any(stale.values()), oldest
        )
        datasets.append(every | {"children": list(stale)})
    return {
        "datasets": datasets,
        "current": [one["name"] for one in datasets if one["index_current"]],
        "outdated": [one["name"] for one in datasets if not one["index_current"]],
        "index_stale": any(stale.values()),
    }


@router.get("/algorithms", summary="List the algorithms")
async def algorithms() -> dict[str, Any]:
    """There is one."""
    description = "Names word by word, acronyms letter by letter, and identifiers."
    return {
        "algorithms": [{"name": ALGORITHM, "description": description}],
        "default": ALGORITHM,
        "best": ALGORITHM,
    }
