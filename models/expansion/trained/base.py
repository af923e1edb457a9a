"""The interface of a technique that must be trained before it is used."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from ....schemas.errors import ModelError
from ..languages import Language
from ..senses import SenseKind
from ..technique import Options, Technique
from .saved import Saved

Track = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Takes items, a description and their number, and shows progress as the items are used."""


class Label(NamedTuple):
    """What a short form means in one text."""

    short: str
    long: str
    in_text: bool | None = None
    """Whether the text defines it; None where the labels do not say."""


class Labelled(NamedTuple):
    """A whole cleaned text to train on. It may have no label at all."""

    text: str
    language: Language
    labels: Sequence[Label]
    kind: SenseKind = "document"


@dataclass(frozen=True)
class Run:
    """How to train. Where a field is None, the technique uses its own default."""

    seed: int = 0
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    base: str | None = None
    """Hub name or folder of the pretrained encoder."""
    folds: int | None = None
    track: Track = lambda items, description, total: items
    report: Callable[[str], None] = lambda message: None


class Trained(Technique, ABC):
    """Loads what `train` made when it is built, so that a missing model stops the start."""

    name: ClassVar[str]
    """Its name in the catalogue, which also names its file."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        path = self.path(options)
        if not path.exists():
            raise ModelError(
                f"{self.name} has not been trained: {path} does not exist. Run `acrostream train "
                f"{self.name} CORPUS...`, or set ACROSTREAM_MODELS_FOLDER to the folder that has it"
            )
        saved, header = Saved.read(path, self.name)
        self.version = f"{self.version}-{header['fingerprint']}"
        self.restore(saved)

    @classmethod
    def path(cls, options: Options) -> Path:
        """Return the file that holds the trained model."""
        return options.models_folder / f"{cls.name}.safetensors"

    @classmethod
    @abstractmethod
    def train(cls, texts: Sequence[Labelled], run: Run, options: Options) -> Saved:
        """Learn from texts, raising InputError if they have nothing to teach."""

    @abstractmethod
    def restore(self, saved: Saved) -> None:
        """Get ready to answer from what `train` returned."""
