"""nomenklatura's logic-v2, the scorer behind yente, on 50 candidates a record.

It compiles PyICU, so it is no dependency: `make bench-speed` tries to put it in a folder apart.
"""

import importlib
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz, process

from .measuring import Figure, Inputs, rate

_PEERS = Path(sys.prefix) / "peers"
_RECORDS, _CANDIDATES = 200, 50
_SCHEMAS = {"person": "Person", "organization": "Organization", "vessel": "Vessel"}


def on_candidates(inputs: Inputs) -> Iterator[Figure]:
    """Only scoring is timed. rapidfuzz picks the candidates, as Elasticsearch does for yente."""
    sys.path.append(str(_PEERS))
    try:
        entity_class = importlib.import_module("followthemoney").ValueEntity
        logic = importlib.import_module("nomenklatura.matching").LogicV2
    except ImportError as error:
        print(f"logic-v2 is not measured ({error}): it needs ICU's headers and a C++ compiler")
        return

    def party(key: str, kind: str | None, **properties: Sequence[str]) -> Any:
        schema = _SCHEMAS.get(kind or "", "LegalEntity")
        if kind != "person":
            del properties["birthDate"]
        return entity_class.from_dict({"id": key, "schema": schema, "properties": properties})

    entities = inputs.entities()
    listed = [
        party(e.id, e.type, name=[e.name, *e.aliases], country=e.countries, birthDate=e.birth_dates)
        for e in entities
    ]
    names, records = [entity.name.upper() for entity in entities], inputs.records()
    questions: list[tuple[Any, list[Any]]] = []
    for row in records[:: len(records) // _RECORDS or 1]:
        country, born = _values(row["country"]), _values(row["birth_date"])
        near = process.extract(row["name"], names, scorer=fuzz.token_sort_ratio, limit=_CANDIDATES)
        query = party(row["id"], row["type"], name=[row["name"]], country=country, birthDate=born)
        questions.append((query, [listed[at] for _, _, at in near]))
    config = logic.default_config()

    def score(batch: Sequence[tuple[Any, list[Any]]]) -> None:
        for query, candidates in batch:
            for candidate in candidates:
                logic.compare(query, candidate, config)

    score(questions[:1])  # Loads its word lists.
    yield Figure("logic-v2 on 50 candidates", rate(score, questions[1:]), "records/CPU-s")


def _values(given: str | list[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else given or []
