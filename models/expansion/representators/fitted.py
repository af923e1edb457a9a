"""Representators that are first fitted to the whole index."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ....schemas.errors import ModelError
from ..senses import Example
from ..technique import Options
from ..vectors import Floats
from .base import Embedder
from .words import stems

_MOST_TEXTS = 10_000

_Model = Callable[[list[list[str]]], Floats]


class _Fitted(Embedder, ABC):
    """Fits at first need, and again whenever the index has doubled."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._model: _Model | None = None
        self._fitted_size = 0

    @abstractmethod
    def _fit(self, texts: list[list[str]]) -> _Model: ...

    def prepare(self, examples: Sequence[Example], texts: Sequence[str]) -> None:
        corpus = self.options.corpus
        size = min(corpus.size(), _MOST_TEXTS) if corpus else 0
        if self._model is None or size > 2 * self._fitted_size:
            sample = corpus.sample(_MOST_TEXTS) if corpus else []
            # Senses from a glossary have no stored text, only their long forms.
            known = dict.fromkeys([*sample, *(e.text for e in examples if e.key is None)])
            self._model = self._fit([self._words(text) for text in known])
            self._fitted_size = size
            self.generation += 1

    def _words(self, text: str) -> list[str]:
        return stems(text, self.options.stop_words) or ["-"]

    def embed(self, texts: Sequence[str]) -> Floats:
        if self._model is None:
            raise ModelError("the representator was used before `prepare` had fitted it")
        return self._model([self._words(text) for text in texts])


class Lda(_Fitted):
    """The topics of a text, by latent Dirichlet allocation over the index."""

    def _fit(self, texts: list[list[str]]) -> _Model:
        from sklearn.decomposition import LatentDirichletAllocation
        from sklearn.feature_extraction.text import CountVectorizer

        counter: Any = CountVectorizer(max_features=20_000).set_params(analyzer=list)
        topics = min(100, max(4, round(len(texts) ** 0.5)))
        model: Any = LatentDirichletAllocation(topics, max_iter=15, random_state=0)
        model.fit(counter.fit_transform(texts))
        return lambda words: np.sqrt(model.transform(counter.transform(words)))


class Doc2Vec(_Fitted):
    """Paragraph vectors, trained on the index. Needs the extra `gensim`."""

    _SIZE, _STEPS, _RATE = 100, 30, 2.0

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        try:
            from gensim.models import doc2vec
        except ImportError:
            raise ModelError("doc2vec needs gensim: pip install 'acrostream[gensim]'") from None
        self._gensim: Any = doc2vec

    def _fit(self, texts: list[list[str]]) -> _Model:
        tagged = [self._gensim.TaggedDocument(words, [tag]) for tag, words in enumerate(texts)]
        # Small corpora need more passes, and lose too much to the sampling of frequent words.
        small = len(texts) < 1_000
        model = self._gensim.Doc2Vec(
            tagged,
            dm=0,
            vector_size=self._SIZE,
            min_count=1,
            sample=0 if small else 1e-3,
            epochs=100 if small else 20,
            workers=1,
            seed=0,
        )
        outputs: Floats = model.syn1neg
        rows: dict[str, int] = model.wv.key_to_index
        chances = np.diff(model.cum_table, prepend=0) / model.cum_table[-1]
        noise = outputs[np.random.default_rng(0).choice(len(outputs), 512, p=chances)]

        def infer(words: list[str]) -> Floats:
            # gensim's own inference is seeded by the process, so workers would disagree.
            seen = outputs[[rows[word] for word in words if word in rows]]
            vector = np.zeros(self._SIZE, dtype=np.float32)
            for _ in range(self._STEPS if len(seen) else 0):
                pull = _sigmoid(-(seen @ vector)) @ seen / len(seen)
                push = _sigmoid(noise @ vector) @ noise * (model.negative / len(noise))
                vector = vector + self._RATE * (pull - push) / _mean_square(noise)
            return vector

        return lambda batch: np.array([infer(words) for words in batch])


def _sigmoid(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def _mean_square(rows: Floats) -> float:
    return max(float(np.square(rows).sum()) / len(rows), 1e-6)
