"""Documents in, expansion events out."""

import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from ..index.senses import CacheStats, MemoryStore, SenseIndex
from ..index.store import Store, open_store
from ..models.expansion.confidence import confidences
from ..models.expansion.extractors.aligned.letters import fit
from ..models.expansion.mentions import find_mentions
from ..models.expansion.senses import Choices, Question
from ..models.expansion.short_forms import short_key
from ..schemas.errors import InputError
from ..schemas.events import Origin, content_hash, timestamp
from ..schemas.expansions import Candidate, Expansion, ExpansionEvent
from ..schemas.inputs import Document
from .expansion.acronyms import Acronym, gather, keys_to_look_up
from .expansion.reading import Reading
from .expansion.setup import Setup

_MAX_CANDIDATES = 5


class Expander:
    """Expands the acronyms of documents. Threads may share one; their batches take turns."""

    def __init__(self, store: Store, **options: Any) -> None:
        self._store = store
        self._setup = Setup(store, options)
        self._index = self._setup.index
        self._disambiguator = self._setup.disambiguator()
        self.model_version = self._setup.version(self._disambiguator)
        self._lock = threading.Lock()

    @classmethod
    def from_files(cls, *paths: str | Path, **options: Any) -> Self:
        """Use just these corpora and glossaries, and store nothing."""
        return cls(MemoryStore(), **options)

    @classmethod
    def from_store(cls, url: str | Path | None = None, **options: Any) -> Self:
        """Use the expansion index and watchlist of a store; by default ACROSTREAM_STORE."""
        return cls(open_store(url, namespace=options.pop("namespace", None)), **options)

    @property
    def cache_stats(self) -> CacheStats:
        """Running counts of the short forms found in memory (`hits`) and read afresh (`misses`)."""
        return self._index.cache_stats

    def close(self) -> None:
        """Release the store."""
        self._store.close()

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
        parsed = [_parse(number, document) for number, document in enumerate(documents)]
        if origins is not None and len(origins) != len(parsed):
            raise InputError(f"there are {len(parsed)} documents but {len(origins)} origins")
        with self._lock:
            readings = self._setup.reader.read(parsed)
            if self._setup.settings.learn:
                self._index.teach(lesson for reading in readings for lesson in reading.lessons())
            found = self._resolve(readings)
            expansions = [
                [self._expansion(acronym, reading) for acronym in acronyms]
                for reading, acronyms in zip(readings, found, strict=True)
            ]
        latency, now = round(1000 * (time.perf_counter() - started), 3), timestamp()
        return [
            ExpansionEvent(
                event_id=self._event_id(reading.document, origin, answers),
                id=reading.document.id,
                metadata=reading.document.metadata,
                origin=origin,
                model_version=self.model_version,
                emitted_at=now,
                latency_ms=latency,
                expansions=answers,
                warnings=reading.warnings,
            )
            for reading, answers, origin in zip(
                readings, expansions, origins or [None] * len(parsed), strict=True
            )
        ]

    def _resolve(self, readings: Sequence[Reading]) -> list[list[Acronym]]:
        words = self._index.words() - self._setup.languages.stop_words
        mentions = [
            find_mentions(r.passage.text, r.language, r.definitions.keys(), words) for r in readings
        ]
        keys = set[str]().union(*map(keys_to_look_up, readings, mentions))
        known = {key: k.choices for key, k in self._index.lookup(keys).items() if k.choices.senses}
        found = [gather(r, own, known) for r, own in zip(readings, mentions, strict=True)]
        self._choose(readings, found, known)
        return found

    def _choose(
        self, readings: Sequence[Reading], found: list[list[Acronym]], known: Mapping[str, Choices]
    ) -> None:
        """Answer from the index. Only acronyms with several senses cost a model's time."""
        asked = [
            (acronym, Question(acronym.short, context, choices))
            for reading, acronyms in zip(readings, found, strict=True)
            for acronym in acronyms
            if acronym.source is None and (choices := known.get(short_key(acronym.short)))
            for context in [reading.contexts.around(start for start, _ in acronym.mentions)]
        ]
        ambiguous = [question for _, question in asked if len(question.choices.senses) > 1]
        weights = iter(self._disambiguator.weigh(ambiguous) if ambiguous else ())
        for acronym, question in asked:
            senses = question.choices.senses
            preferences = next(weights).tolist() if len(senses) > 1 else [1.0]
            chances = confidences(acronym.short, senses, preferences)
            options = zip((sense.long for sense in senses), chances, strict=True)
            acronym.options = sorted(options, key=lambda option: (-option[1], option[0]))
            acronym.source = "index"

    def _expansion(self, acronym: Acronym, reading: Reading) -> Expansion:
        mentions = [reading.passage.source_span(span) for span in acronym.mentions]
        long, confidence = acronym.options[0] if acronym.options else (None, 0.0)
        if long is None or confidence < self._setup.settings.min_confidence:
            return Expansion(
                short=acronym.short,
                long=None,
                source=None,
                confidence=round(confidence, 3),
                mentions=mentions,
                candidates=[
                    Candidate(long=long, confidence=round(chance, 3))
                    for long, chance in acronym.options[:_MAX_CANDIDATES]
                ],
            )
        return Expansion(
            short=acronym.short,
            long=long,
            source=acronym.source,
            confidence=round(confidence, 3),
            mentions=mentions,
            definition=acronym.definition and reading.passage.source_span(acronym.definition),
            positions=list(fit(acronym.short, long, reading.language)[1]),
        )

    def _event_id(self, document: Document, origin: Origin | None, answers: list[Expansion]) -> str:
        # The index changes under a running worker, so the answers stand in for its version.
        given = [(answer.short, answer.long, answer.source) for answer in answers]
        return content_hash(origin, document, self.model_version, given)


def _parse(number: int, document: Document | Mapping[str, Any]) -> Document:
    try:
        return Document.parse(document)
    except InputError as error:
        raise InputError(f"document {number + 1}: {error}") from None
