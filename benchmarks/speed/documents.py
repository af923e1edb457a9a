"""Finding definitions against the `abbreviations` package, and whole expansion."""

from collections.abc import Iterator, Sequence
from typing import Any

from abbreviations import schwartz_hearst
from more_itertools import chunked

from acrostream.engine import Expander
from acrostream.engine.expansion.pipeline import ExpansionPipeline
from acrostream.schemas import Document
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.store.sqlite import SqliteStore

from .measuring import Figure, Inputs, rate

_ABSTRACT_SETS = ("ab3p", "bioadi", "schwartz_hearst")
_WARM_UP = [{"id": "w", "text": "Norvale River Bank (NRB) ran a PCR test on the DNA and RNA."}]


def _abstracts(inputs: Inputs, split: str = "dev") -> list[dict[str, Any]]:
    patterns = (f"documents/in/{name}.{split}*" for name in _ABSTRACT_SETS)
    return [row for pattern in patterns for row in inputs.rows(pattern)]


def definitions(inputs: Inputs) -> Iterator[Figure]:
    """Ours includes cleaning the text and telling its language. No text is read twice."""
    reader = ExpansionPipeline(SqliteStore(), Settings(device="cpu")).reader

    def peer_read(batch: Sequence[Document]) -> None:
        for document in batch:
            schwartz_hearst.extract_abbreviation_definition_pairs(doc_text=document.text)

    def rates(split: str) -> tuple[float, float]:
        """The two take turns, so that a drift in the machine's speed falls on both."""
        documents = [Document.parse(row) for row in _abstracts(inputs, split)]
        turns = [
            (len(batch) / rate(reader.read, batch), len(batch) / rate(peer_read, batch))
            for batch in chunked(documents, 32)
        ]
        ours, peer = (len(documents) / sum(seconds) for seconds in zip(*turns, strict=True))
        return ours, peer

    rates("train")  # The warm-up: kernels and each language's patterns load at their first use.
    ours, peer = rates("dev")
    yield Figure("abbreviations package", peer, "abstracts/CPU-s")
    yield Figure("definitions", ours, "abstracts/CPU-s")
    yield Figure("definitions against abbreviations", ours / peer, "times", at_least=1)


def whole_expansion(inputs: Inputs) -> Iterator[Figure]:
    """Profile `fast`, with an index taught by the same sets' train files."""
    corpus = [inputs.data / f"documents/in/{name}.train.jsonl.gz" for name in _ABSTRACT_SETS]
    expander = Expander.from_files(*corpus, profile="fast", device="cpu")
    expander.expand(_WARM_UP)
    speed = rate(expander.expand, _abstracts(inputs), 32)
    yield Figure("whole expansion, profile fast", speed, "abstracts/CPU-s", at_least=300)
