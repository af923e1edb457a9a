"""Draw latency against load."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

Point = tuple[float, float, float]
"""Records a second, and the median and 99th percentile in milliseconds."""


def draw_latency(curve: Sequence[Point], path: Path) -> None:
    """Write the plot as an image."""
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
