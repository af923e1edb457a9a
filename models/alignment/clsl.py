"""A CLSL model on its device, as alignment, screening and expansion all use it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ..text.folding import fold
from .devices import resolve_device
from .faster_device import FasterDevice
from .letters import letters_of
from .model import Model, Scorer, shipped_model
from .scored_forms import ScoredForms


class Clsl:
    """Takes a folder written by `acrostream train`, or None for the shipped model."""

    def __init__(self, folder: str | Path | None = None, device: str = "auto") -> None:
        self.device, is_auto = resolve_device(device), device == "auto"
        self.model = shipped_model() if folder is None else Model.load(Path(folder))
        self.decoding_device = "cpu" if is_auto else self.device
        # A pretrained encoder takes a tenth of a second for one name on a CPU.
        self._usual_device = "cpu" if is_auto and self.model.encoder == "compact" else self.device

    @cached_property
    def version(self) -> str:
        """A hash of the weights; scores are cached under it."""
        return self.model.fingerprint()

    @cached_property
    def _scorer(self) -> Scorer:
        return self.model.scorer(self._usual_device)

    @cached_property
    def bulk_scorer(self) -> Scorer:
        """Lets the number of names choose the device, and devices round differently."""
        if self._usual_device == self.device:
            return self._scorer
        return FasterDevice(self._scorer, lambda: self.model.scorer(self.device))

    def score_long_forms(self, longs: Sequence[str], *, bulk: bool = False) -> ScoredForms:
        """Run once over long forms that many short forms will be tried against."""
        scorer = self.bulk_scorer if bulk else self._scorer
        return ScoredForms(longs, scorer([fold(long).text for long in longs]))

    def chance_log_probability(self, short: str) -> float:
        """Return log P(this short form by chance)."""
        return self.model.chance.log_probability(letters_of(short).text)
