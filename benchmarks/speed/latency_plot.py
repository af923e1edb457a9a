"""Draw latency against load."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure


def draw_latency(curve: Sequence[tuple[float, float, float]], path: Path) -> None:
    """Plot points of (records a second, median, 99th percentile), the last two in milliseconds."""
    loads, medians, tails = zip(*curve, strict=True)
    figure: Any = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(loads, tails, "s--", label="99th percentile")
    axes.plot(loads, medians, "o-", label="median")
    axes.set(xlabel="records a second, one worker", ylabel="produce to event (ms)")
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=120)
