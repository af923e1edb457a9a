"""Turn a use of a short form into tokens, and tokens into an encoder's vectors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ...alignment.devices import resolve_device
from ..precision import halves_well
from ..trained.encoder import Encoder
from ..trained.saved import Arrays
from .uses import Use

if TYPE_CHECKING:
    from torch import Tensor

_MOST_SHORT_TOKENS = 8


class Tokens(NamedTuple):
    """Token ids, and the place of the short form's first."""

    ids: list[int]
    at: int


def ids_of(tokenizer: Any, text: str) -> list[int]:
    """Tokenise with no special token."""
    return tokenizer.encode(text, add_special_tokens=False).ids


def tokens_of(tokenizer: Any, use: Use, room: int) -> Tokens:
    """Tokenise at most `room` tokens of a use, with the short form as near the middle as may be."""
    short = ids_of(tokenizer, f" {use.short}")[:_MOST_SHORT_TOKENS] or [0]
    before, after = ids_of(tokenizer, use.before.rstrip()), ids_of(tokenizer, use.after)
    spare = max(0, room - len(short))
    kept = min(len(before), max(spare // 2, spare - len(after)))
    return Tokens([*before[len(before) - kept :], *short, *after[: spare - kept]], kept)


def load_network(network: Any, weights: Arrays, device: str) -> None:
    """Load a module that has an `encoder`, and run that in the precision that is fastest."""
    from ..trained.networks import load_weights

    load_weights(network, weights, device := resolve_device(device))
    if halves_well(device):
        network.encoder.bfloat16()


def states_of(encoder: Encoder, rows: Sequence[Sequence[int]]) -> tuple["Tensor", "Tensor"]:
    """Run the encoder. Return a vector for each token, and which of them are no padding."""
    from ..trained.networks import padded

    device = str(encoder.network.device)
    real = padded([[1] * len(row) for row in rows], 0, device)
    output = encoder.network(input_ids=padded(rows, encoder.pad_id, device), attention_mask=real)
    return output.last_hidden_state.float(), real.bool()
