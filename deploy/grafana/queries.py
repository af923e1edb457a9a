"""Pieces of PromQL. Metrics are named without the `acrostream_` before them."""

RECENT = "$__rate_interval"
SHOWN = "$__range"


def _sum(series: str, by: str) -> str:
    return f"sum by ({by}) ({series})" if by else f"sum({series})"


def rate(metric: str, by: str = "", *, over: str = RECENT, offset: str = "") -> str:
    """Count per second, over all workers."""
    return _sum(f"rate(acrostream_{metric}[{over}]{offset and f' offset {offset}'})", by)


def total(metric: str, by: str = "") -> str:
    """Count over the time that the dashboard shows."""
    return f"round({_sum(f'increase(acrostream_{metric}[{SHOWN}])', by)})"


def share(part: str, whole: str) -> str:
    """Divide by a single series. A time without traffic is a gap, and not a share of 0."""
    return f"{part} / on () group_left () ({whole} > 0)"


def quantile(level: float, histogram: str, by: str = "") -> str:
    """Estimate a quantile over all workers. `histogram` may end in a selector."""
    name, brace, selector = histogram.partition("{")
    buckets = rate(f"{name}_bucket{brace}{selector}", f"le, {by}" if by else "le")
    return f"histogram_quantile({level}, {buckets})"


def mean(histogram: str, by: str) -> str:
    """Average a histogram's observations."""
    return f"{rate(f'{histogram}_sum', by)} / ({rate(f'{histogram}_count', by)} > 0)"
