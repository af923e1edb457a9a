"""The AcX paper's SciBERT extractor, with any BERT-like encoder, written from its description."""

from collections.abc import Sequence

from ...alignment.devices import resolve_device
from ..languages import Language
from ..technique import Options
from ..trained.base import Labelled, Run, Trained
from ..trained.saved import Saved
from .base import Definition, Extractor
from .tagging.pairing import paired
from .tagging.tags import Words, likeliest, tagged


class Tagger(Trained, Extractor):
    """A transformer tags the words of short and long forms, and their letters pair them."""

    name = "tagger"

    @classmethod
    def train(cls, texts: Sequence[Labelled], run: Run, options: Options) -> Saved:
        examples, device = tagged(texts, cls.name), resolve_device(options.device)
        from .tagging.network import TaggingNetwork

        return Saved(*TaggingNetwork.learn(examples, run, device, "Training"))

    def restore(self, saved: Saved) -> None:
        from .tagging.network import TaggingNetwork

        device = resolve_device(self.options.device)
        self._network = TaggingNetwork.restored(saved.settings, saved.arrays, device)

    def extract(self, text: str, language: Language) -> list[Definition]:
        return self.extract_batch([(text, language)])[0]

    def extract_batch(self, texts: Sequence[tuple[str, Language]]) -> list[list[Definition]]:
        split = [Words(text) for text, _ in texts]
        return [
            paired(words, *likeliest(chances))
            for words, chances in zip(split, self._network.chances(split), strict=True)
        ]
