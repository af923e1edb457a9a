"""What training and batched scoring need from an encoder."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import torch

_BUCKET = 16


class Encoder(torch.nn.Module, ABC):
    """Gives each character of a folded long form its logits."""

    settings: dict[str, Any]
    """JSON from which the constructor rebuilds the same shape."""

    half_type = torch.float16

    @abstractmethod
    def forward(self, texts: Sequence[str], width: int) -> torch.Tensor:
        """Return [texts, width, OUTPUTS]. What lies past the end of a text is meaningless."""

    def width_for(self, text: str) -> int:
        """Return the padded length of a text. It depends on that text alone, never on a batch."""
        return bucket(len(text))

    @property
    def device(self) -> torch.device:
        """Where the weights are."""
        return next(self.parameters()).device


def bucket(length: int) -> int:
    """Round a length up to its bucket."""
    return max(1, -(-length // _BUCKET)) * _BUCKET
