"""Train a torch module, and move its weights to and from a saved model."""

import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import torch

from ....schemas.errors import ModelError
from ..precision import halves_well
from .base import Run
from .saved import Arrays

_Example = TypeVar("_Example")
_BATCHES_SORTED_TOGETHER = 20
_WARM_UP = 0.1


class Schedule(NamedTuple):
    """A technique's defaults, which a `Run` overrides."""

    epochs: int
    learning_rate: float
    batch_size: int


def seed(number: int) -> None:
    """Call it before building a module, whose first weights are random."""
    library: Any = torch
    library.manual_seed(number)


def padded(rows: Sequence[Sequence[int]], filler: int, device: str) -> torch.Tensor:
    """Make one tensor of rows of unequal length."""
    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], device=device)


def weights_of(module: torch.nn.Module) -> Arrays:
    """Return the weights, for `Saved.arrays`."""
    return {name: tensor.cpu().numpy() for name, tensor in module.state_dict().items()}


def load_weights(module: torch.nn.Module, weights: Arrays, device: str) -> None:
    """Give a module its saved weights, and make it ready to answer."""
    try:
        module.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    except RuntimeError:
        raise ModelError(
            "the trained weights do not fit this version of transformers; train the model again"
        ) from None
    module.to(device).eval()


def fit(
    module: torch.nn.Module,
    examples: Sequence[_Example],
    loss: Callable[[list[_Example]], torch.Tensor],
    *,
    length: Callable[[_Example], int],
    usual: Schedule,
    run: Run,
    device: str,
    faster: Sequence[tuple[torch.nn.Module, float]] = (),
    title: str = "Training",
) -> None:
    """Train with AdamW, a warm-up and linear decay, and leave the module ready to answer.

    `loss` gives the mean loss of a batch. `faster` lists new parts of the module, each with the
    factor by which it learns faster than the pretrained rest.
    """
    epochs, size = run.epochs or usual.epochs, run.batch_size or usual.batch_size
    rate = run.learning_rate or usual.learning_rate
    module.to(device).train()
    groups = [{"params": list(part.parameters()), "lr": rate * factor} for part, factor in faster]
    new = {id(weight) for part, _ in faster for weight in part.parameters()}
    rest = [weight for weight in module.parameters() if id(weight) not in new]
    optimiser: Any = torch.optim.AdamW([{"params": rest}, *groups], lr=rate, fused=True)
    steps = epochs * -(-len(examples) // size)
    pace = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    halved, shuffler = halves_well(device), random.Random(run.seed)
    for epoch in range(1, epochs + 1):
        batches, total = _batches(examples, length, size, shuffler), 0.0
        for batch in run.track(batches, f"{title}, epoch {epoch} of {epochs}", len(batches)):
            with torch.autocast("cpu", torch.bfloat16, enabled=halved):
                value: Any = loss(batch)
            if not torch.isfinite(value):
                raise ModelError("the training diverged; try a lower --learning-rate")
            optimiser.zero_grad()
            value.backward()
            torch.nn.utils.clip_grad_norm_(module.parameters(), 1.0)
            optimiser.step()
            pace.step()
            total += value.item()
        run.report(f"{title}, epoch {epoch} of {epochs}: loss {total / len(batches):.4f}")
    optimiser.zero_grad()
    module.eval()


def _batches(
    examples: Sequence[_Example],
    length: Callable[[_Example], int],
    size: int,
    shuffler: random.Random,
) -> list[list[_Example]]:
    """Shuffle, keeping like lengths together so that little is spent on padding."""
    order, pool = shuffler.sample(examples, len(examples)), size * _BATCHES_SORTED_TOGETHER
    order = [
        example
        for at in range(0, len(order), pool)
        for example in sorted(order[at : at + pool], key=length)
    ]
    batches = [order[at : at + size] for at in range(0, len(order), size)]
    shuffler.shuffle(batches)
    return batches
