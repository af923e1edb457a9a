"""Encoders by name. Importing this module imports torch."""

from typing import Any

import torch

from ....schemas.errors import SettingsError
from ...alignment_options import ENCODERS
from ..packing import Floats
from .base import Encoder
from .compact import CompactEncoder


def _encoder_class(name: str) -> Any:
    if name not in ENCODERS:
        raise SettingsError(f"no encoder is called {name!r}; choose from {', '.join(ENCODERS)}")
    if name == "compact":
        return CompactEncoder
    from .pretrained import Byt5Encoder, CanineEncoder

    return CanineEncoder if name == "canine" else Byt5Encoder


def new_encoder(name: str, base: str | None = None) -> Encoder:
    """Return an encoder to train: random if compact, else pretrained."""
    kind = _encoder_class(name)
    return kind() if kind is CompactEncoder else kind.from_base(base)


def saved_encoder(name: str, settings: dict[str, Any], weights: dict[str, Floats]) -> Encoder:
    """Rebuild a trained encoder; nothing is downloaded."""
    encoder: Encoder = _encoder_class(name)(**settings)
    encoder.load_state_dict({key: torch.as_tensor(array) for key, array in weights.items()})
    return encoder
