"""Sentence embeddings, with each text embedded once."""

from collections import OrderedDict
from collections.abc import Sequence

import numpy as np

from ..contexts import SECTION_BREAK
from ..senses import Example
from ..technique import Options
from ..vectors import Floats, Vectors, unit_rows
from .base import Embedder, Space
from .sentence_model import SentenceModel

_CACHED_TEXTS = 20_000
_SHORT_FORM_REMOVED = 0.6
"""The model has its own idea of what a short form means, which favours the famous sense."""


class Sbert(Embedder):
    """Sentence embeddings from a pretrained model, long texts in chunks."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._model = SentenceModel(options.embedding_model, options.device)
        self.version = self._model.version
        self._cache: OrderedDict[str, Floats] = OrderedDict()

    def prepare(self, examples: Sequence[Example], texts: Sequence[str]) -> None:
        corpus = self.options.corpus
        new = {e.key: e.text for e in examples if e.key and e.text not in self._cache}
        if corpus and new:
            for key, stored in zip(list(new), corpus.vectors(self.version, list(new)), strict=True):
                if stored:
                    self._cache[new.pop(key)] = np.frombuffer(stored, dtype="<f2")
        vectors = self.embed([*new.values(), *(example.text for example in examples), *texts])
        if corpus and new:
            rows = vectors[: len(new)].astype("<f2")
            corpus.keep_vectors(
                self.version, dict(zip(new, map(np.ndarray.tobytes, rows), strict=True))
            )

    def embed(self, texts: Sequence[str]) -> Floats:
        cache = self._cache
        wholes = [text for text in dict.fromkeys(texts) if text not in cache]
        sections = dict.fromkeys(part for text in wholes for part in text.split(SECTION_BREAK))
        if missing := [section for section in sections if section not in cache]:
            # Rounded as in the store, so that it makes no difference where a vector came from.
            cache.update(zip(missing, self._model.summed(missing).astype("<f2"), strict=True))
        for text in wholes:
            parts = [cache[section] for section in text.split(SECTION_BREAK)]
            cache[text] = np.sum(parts, axis=0, dtype=np.float32).astype("<f2")
        vectors = np.array([cache[text] for text in texts], dtype=np.float32)
        for text in texts:
            cache.move_to_end(text)
        while len(cache) > max(_CACHED_TEXTS, len(texts)):
            cache.popitem(last=False)
        return vectors

    def space(self, short: str, examples: Sequence[Example]) -> Space:
        own, *rows = unit_rows(self.embed([short, *(example.text for example in examples)]))

        def cleaned(vectors: Floats) -> Floats:
            return unit_rows(vectors - _SHORT_FORM_REMOVED * np.outer(vectors @ own, own))

        return Space(
            Vectors([cleaned(np.array(rows))]), lambda text: cleaned(self.embed([text]))[0]
        )
