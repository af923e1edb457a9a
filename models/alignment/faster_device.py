"""With the device `auto`, give the compact model's batch to whichever of CPU and GPU is faster."""

import time
from collections.abc import Callable, Sequence

from .model import Scorer
from .packing import Floats

LEAST_GPU_NAMES = 2048
"""A GPU's batches are padded in every length bucket, and its first use takes seconds."""


class FasterDevice:
    """Small batches stay on the CPU. The first large one is a race, which decides for the rest."""

    def __init__(
        self,
        on_cpu: Scorer,
        load_on_gpu: Callable[[], Scorer],
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self._on_cpu, self._load_on_gpu, self._clock = on_cpu, load_on_gpu, clock
        self._winner: Scorer | None = None

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Return the logits of all characters, end to end."""
        if len(texts) < LEAST_GPU_NAMES:
            return self._on_cpu(texts)
        if self._winner is None:
            # What wins on the least batch wins on a larger one, where padding counts for less.
            sample = texts[:: len(texts) // LEAST_GPU_NAMES][:LEAST_GPU_NAMES]
            rivals = (self._on_cpu, self._load_on_gpu())
            self._winner = min(rivals, key=lambda scorer: self._seconds(scorer, sample))
        return self._winner(texts)

    def _seconds(self, scorer: Scorer, sample: Sequence[str]) -> float:
        scorer(sample[::32])  # Kernels are loaded or compiled on first use.
        started = self._clock()
        scorer(sample)
        return self._clock() - started
