"""The first step: what each document says by itself."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple, cast

from more_itertools import constrained_batches

from ...models.expansion.contexts import Contexts
from ...models.expansion.extractors.base import Definition, Extractor
from ...models.expansion.languages import Language, Languages
from ...models.expansion.markup import Link, read_html
from ...models.expansion.passage import Passage, Span
from ...models.expansion.short_forms import short_key, singular
from ...models.expansion.spellings import same_long
from ...readers.corpora import NOT_READ, CorpusItem, Refusal
from ...schemas.inputs import Document
from ...storage.senses import SenseObservation

_MAX_MEANINGS = 8
_MIN_TEACHING_CONFIDENCE = 0.5
_WORD = re.compile(r"\w+")

_MOST_DOCUMENTS = 500
_MOST_CHARS = 2_000_000


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s") for word in _WORD.findall(text.lower())]


@lru_cache(maxsize=16_384)
def _pairs_of(long: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(_stems(long)))


class Defined(NamedTuple):
    """A definition in a passage."""

    short: str
    long: str
    at: int
    """Where the short form starts."""
    long_span: Span
    confidence: float


@dataclass
class Reading:
    """A document with its text cleaned and its definitions found."""

    document: Document
    passage: Passage
    language: Language
    links: list[Link]
    warnings: list[str]
    definitions: dict[str, list[Defined]] = field(default_factory=dict[str, list[Defined]])
    """The distinct meanings of each short form in the singular, in the order of the text."""

    @cached_property
    def contexts(self) -> Contexts:
        """The parts of the text that stand for it."""
        return Contexts(self.passage.text)

    def define(self, definitions: Sequence[Definition]) -> None:
        """Take an extractor's findings, keeping the first of each meaning."""
        text = self.passage.text
        for definition in sorted(definitions):
            short = text[slice(*definition.short)]
            long = definition.long_form(text)
            if not long or not short_key(short):
                continue
            meanings = self.definitions.setdefault(singular(short), [])
            known = meanings and any(same_long(long, meaning.long) for meaning in meanings)
            if len(meanings) < _MAX_MEANINGS and not known:
                at, span = definition.short[0], definition.long
                meanings.append(Defined(short, long, at, span, definition.confidence))

    @cached_property
    def _word_pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(_stems(self.passage.text)))

    def spells_out(self, long: str) -> bool:
        """Say whether a long form of several words occurs anywhere in the text."""
        pairs = _pairs_of(long)
        return bool(pairs) and pairs <= self._word_pairs

    def short_forms(self) -> set[str]:
        """Return the defined short forms as the text writes them."""
        return {found.short for meanings in self.definitions.values() for found in meanings}

    def observations(self) -> Iterator[SenseObservation]:
        """Yield what the document has to teach."""
        return (
            SenseObservation(
                found.short, found.long, self.contexts.around([found.at]), self.document.id
            )
            for meanings in self.definitions.values()
            for found in meanings
            if found.confidence >= _MIN_TEACHING_CONFIDENCE
        )


class Reader:
    """Reads documents with one extractor."""

    def __init__(self, extractor: Extractor, languages: Languages) -> None:
        self.extractor, self.languages = extractor, languages

    def open(self, document: Document) -> Reading:
        """Clean a document's text and settle its language, without looking for definitions."""
        if document.html is None:
            passage, links = Passage.of(document.text or ""), list[Link]()
        else:
            passage, links = read_html(document.html)
        named = self.languages.named(document.language) if document.language else None
        language = named or self.languages.guess(passage.text)
        notes: object = document.metadata.get(NOT_READ)
        warnings = [*map(str, cast("list[object]", notes))] if isinstance(notes, list) else []
        if document.language and not named:
            warnings.append(f"the document's language has no file; it was read as {language.code}")
        return Reading(document, passage, language, links, warnings)

    def read(self, documents: Sequence[Document]) -> list[Reading]:
        """Open documents and find their definitions."""
        readings = [self.open(document) for document in documents]
        found = self.extractor.extract_batch([(r.passage.text, r.language) for r in readings])
        for reading, definitions in zip(readings, found, strict=True):
            reading.define(definitions)
        return readings


def batches(
    items: Iterable[CorpusItem | Refusal], refuse: Callable[[Refusal], None]
) -> Iterator[Sequence[CorpusItem]]:
    """Group what was read, so that neither many documents nor large ones fill memory."""

    def accepted() -> Iterator[CorpusItem]:
        for item in items:
            if isinstance(item, Refusal):
                refuse(item)
            else:
                yield item

    def size(item: CorpusItem) -> int:
        return len(item.document.text or item.document.html or "")

    return constrained_batches(accepted(), _MOST_CHARS, _MOST_DOCUMENTS, size, strict=False)
