"""Documents in, expansion events out."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Self

from ..models.expansion.extractors.aligned.letters import fit
from ..readers.corpora import Refusal, read_corpus
from ..schemas.errors import InputError, SettingsError, StoreUnavailableError
from ..schemas.events import Origin, content_hash, timestamp
from ..schemas.expansions import Candidate, Expansion, ExpansionEvent, Party
from ..schemas.inputs import Document
from ..schemas.settings.base import CLSL_SETTINGS
from ..schemas.settings.expansion import ExpansionSettings
from ..schemas.settings.groups import Settings
from ..storage.senses import CacheStats
from ..storage.store import Store, open_store
from ..storage.store.sqlite import SqliteStore
from ..storage.watchlist import Snapshot, Watchlist
from .expansion.acronyms import Acronym
from .expansion.following import ListFollower
from .expansion.listed import Listed
from .expansion.parties import Named
from .expansion.pipeline import ExpansionPipeline
from .expansion.reading import Reading
from .expansion.teaching import stream_observations, teach
from .expansion.ties import tie
from .lists.files import read_snapshot

_Paths = str | Path | Iterable[str | Path]

_OPTIONS = (*ExpansionSettings.model_fields, *CLSL_SETTINGS)
_MAX_CANDIDATES = 5
_WORTH_NAMING = 0.1
"""Beside an answer, the confidence from which another sense is listed as a candidate."""


class Expander:
    """Explains acronyms and finds listed parties. Threads may share one; batches take turns."""

    def __init__(
        self,
        store: Store,
        snapshot: Snapshot | None = None,
        settings: Settings | None = None,
        *,
        auto_refresh: bool = True,
        **options: Any,
    ) -> None:
        self._store, self._auto_refresh = store, auto_refresh
        self._pipeline = pipeline = ExpansionPipeline(store, settings or _settings(options))
        self._index = pipeline.index
        self._disambiguator = pipeline.disambiguator()
        self._resolver = pipeline.resolver(self._disambiguator)
        self.model_version = pipeline.version(self._disambiguator)
        self._follower = ListFollower(pipeline, Watchlist(store), snapshot)
        self._lock = threading.Lock()
        self._fetch_models()

    def _fetch_models(self) -> None:
        """An index with senses will need the model, so a missing one should stop the start."""
        with suppress(StoreUnavailableError):
            if next(self._index.entries(), None):
                self._disambiguator.fetch_models()

    @classmethod
    def from_files(
        cls,
        *paths: str | Path,
        glossaries: _Paths = (),
        watchlists: _Paths = (),
        on_refusal: Callable[[str], None] | None = None,
        **options: Any,
    ) -> Self:
        """Use just these files and folders, and store nothing.

        Args:
            paths: Corpora, and glossaries that their names or contents show to be such.
            glossaries: Files to read as glossaries whatever they are called.
            watchlists: List files, whose entries are looked for in the documents.
            on_refusal: Told of each row that cannot be read. Without it, one raises InputError.
            options: The expansion settings in lower case, such as `profile="fast"`.
        """
        lists, settings = _each(watchlists), _settings(options)
        snapshot = read_snapshot(lists, settings.encoding) if lists else None
        expander = cls(SqliteStore(), snapshot, settings)

        def refuse(refusal: Refusal) -> None:
            if on_refusal is None:
                raise InputError(str(refusal))
            on_refusal(str(refusal))

        read = partial(read_corpus, encoding=settings.encoding)
        files = [*map(read, paths), *(read(path, glossary=True) for path in _each(glossaries))]
        teach(expander._index, expander._pipeline.reader, chain(*files), refuse, replace=False)
        expander._fetch_models()
        return expander

    @classmethod
    def from_store(
        cls, url: str | Path | None = None, *, auto_refresh: bool = True, **options: Any
    ) -> Self:
        """Use the expansion index and watchlist of a store; by default ACROSTREAM_STORE.

        With `auto_refresh`, each batch first takes up a new version of the lists. Without it, one
        that is in use stays until `refresh`.
        """
        namespace = options.pop("namespace", None)
        settings = _settings(options, store=url and str(url), namespace=namespace)
        store = open_store(settings)
        try:
            return cls(store, None, settings, auto_refresh=auto_refresh)
        except BaseException:
            store.close()
            raise

    @property
    def cache_stats(self) -> CacheStats:
        """Running counts of the short forms found in memory (`hits`) and read afresh (`misses`)."""
        return self._index.cache_stats

    def close(self) -> None:
        """Release the store."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def expand(
        self,
        documents: Iterable[Document | Mapping[str, Any]],
        *,
        origins: Sequence[Origin | None] | None = None,
    ) -> list[ExpansionEvent]:
        """Return one event for each document, in order.

        Raises InputError for an invalid document, and StoreUnavailableError in an outage, after
        which the same batch can be given again.
        """
        started = time.perf_counter()
        if isinstance(documents, str | Mapping | Document):
            raise InputError("expected a batch of documents; put a single one in a list")
        parsed = [_parse(number, document) for number, document in enumerate(documents, 1)]
        if origins is not None and len(origins) != len(parsed):
            raise InputError(f"there are {len(parsed)} documents but {len(origins)} origins")
        with self._lock:
            lists = self._follower.lists
            if self._auto_refresh or not lists.parties:
                lists = self._follower.refresh()
            readings = self._pipeline.reader.read(parsed)
            if self._pipeline.settings.learn:
                self._index.teach(chain(*map(stream_observations, readings)))
            found = self._resolver.resolve(readings, lists.listed)
            named = (
                lists.parties.find(readings) if lists.parties else [list[Named]() for _ in readings]
            )
            for reading, parties, acronyms in zip(readings, named, found, strict=True):
                if parties:
                    tie(reading, parties, acronyms)
            expansions = [
                [self._expansion(acronym, reading, lists.listed) for acronym in acronyms]
                for reading, acronyms in zip(readings, found, strict=True)
            ]
        latency, now = round(1000 * (time.perf_counter() - started), 3), timestamp()
        return [
            ExpansionEvent(
                event_id=self._event_id(reading.document, origin, lists.activation, answers),
                id=reading.document.id,
                metadata=reading.document.metadata,
                origin=origin,
                model_version=self.model_version,
                emitted_at=now,
                latency_ms=latency,
                expansions=answers,
                parties=_parties(parties, reading),
                warnings=[*reading.warnings, *lists.warnings],
            )
            for reading, answers, parties, origin in zip(
                readings, expansions, named, origins or [None] * len(parsed), strict=True
            )
        ]

    def refresh(self) -> bool:
        """Take up the live lists, and say whether they are new. Batches go on meanwhile."""
        before = self._follower.lists.activation
        return self._follower.refresh(ahead=True).activation != before

    def _expansion(self, acronym: Acronym, reading: Reading, listed: Listed) -> Expansion:
        long, confidence = acronym.options[0] if acronym.options else (None, 0.0)
        confidence, others = round(confidence, 3), acronym.options
        if confidence < self._pipeline.settings.min_confidence:
            long = None
        else:
            others = [option for option in others[1:] if option[1] >= _WORTH_NAMING]
        source_span = reading.passage.source_span
        return Expansion(
            short=acronym.short,
            long=long,
            source=acronym.source if long else None,
            confidence=confidence,
            mentions=[source_span(span) for span in acronym.mentions],
            definition=source_span(acronym.definition) if long and acronym.definition else None,
            positions=list(fit(acronym.short, long, reading.language)[1]) if long else None,
            watchlist_hits=listed.hits(long) if long else [],
            candidates=[
                Candidate(
                    long=other, confidence=round(chance, 3), watchlist_hits=listed.hits(other)
                )
                for other, chance in others[:_MAX_CANDIDATES]
            ],
        )

    def _event_id(
        self, document: Document, origin: Origin | None, activation: int, answers: list[Expansion]
    ) -> str:
        # The index changes under a running worker, so the answers stand in for its version.
        given = [(answer.short, answer.long, answer.source) for answer in answers]
        return content_hash(origin, document, activation, self.model_version, given)


def _parties(named: Iterable[Named], reading: Reading) -> list[Party]:
    parties = [
        Party(
            list=one.entity.list,
            entity_id=one.entity.id,
            name=one.match.name,
            score=one.match.score,
            mentions=sorted(set(map(reading.passage.source_span, one.mentions))),
            entity=one.entity.summary(),
        )
        for one in named
    ]
    return sorted(parties, key=lambda one: (one.mentions[0], -one.score, one.list, one.entity_id))


def _settings(options: Mapping[str, Any], **further: Any) -> Settings:
    if unknown := options.keys() - _OPTIONS:
        raise SettingsError(f"unknown option {min(unknown)}; the options are {', '.join(_OPTIONS)}")
    return Settings(**options, **further)


def _each(paths: _Paths) -> list[str | Path]:
    """A lone string is one path. Read by its letters, `/data/a.csv` would name the root folder."""
    return [paths] if isinstance(paths, str | Path) else list(paths)


def _parse(number: int, document: Document | Mapping[str, Any]) -> Document:
    try:
        return Document.parse(document)
    except InputError as error:
        raise InputError(f"document {number}: {error}") from None
