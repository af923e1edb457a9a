"""Representators that are first fitted to the whole index."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ....schemas.errors import ModelError
from ..senses import Example
from ..technique import Options
from ..trained.base import Run
from ..vectors import Floats
from ..word_vectors import ParagraphVectors, gensim_models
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

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._gensim = gensim_models("doc2vec")

    def _fit(self, texts: list[list[str]]) -> _Model:
        model = ParagraphVectors.train(self._gensim, texts, size=100, noise=512, run=Run())
        return lambda batch: np.array([model.infer(words) for words in batch])
