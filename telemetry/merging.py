"""The metrics of several processes, as those of one worker."""

from collections.abc import Callable, Iterable
from typing import Any

from prometheus_client import Metric

Family = tuple[str, str, str, list[tuple[str, dict[str, str], float]]]
"""A metric's name, meaning, type and samples, as plain values."""

# Counters and histograms are summed. Any gauge that is not here shows its highest value.
_GAUGES: dict[str, Callable[[list[float]], float]] = {
    "acrostream_ready": min,
    "acrostream_last_progress_timestamp_seconds": min,
    "acrostream_watchlist_activation": min,
    "acrostream_list_checked_timestamp_seconds": min,
    "acrostream_list_changed_timestamp_seconds": min,
    "acrostream_gpu_memory_bytes": sum,
    "process_start_time_seconds": min,
    "process_resident_memory_bytes": sum,
    "process_virtual_memory_bytes": sum,
}


def as_values(metrics: Iterable[Metric]) -> list[Family]:
    """Return what one process sends of its metrics."""
    return [
        (one.name, one.documentation, one.type, [sample[:3] for sample in one.samples])
        for one in metrics
    ]


def merged(families: Iterable[Family]) -> list[Metric]:
    """Make one series of those that have the same name and labels."""
    metrics: dict[str, Metric] = {}
    series: dict[tuple[str, str, Any], list[float]] = {}
    for name, meaning, kind, samples in families:
        metrics.setdefault(name, Metric(name, meaning, kind))
        for sample, labels, value in samples:
            series.setdefault((name, sample, tuple(labels.items())), []).append(value)
    for (name, sample, labels), values in series.items():
        merge = _GAUGES.get(name, max) if metrics[name].type == "gauge" else sum
        metrics[name].add_sample(sample, dict(labels), merge(values))
    return list(metrics.values())
