"""Alert rules, and a Prometheus on loopback for `make up` and the tests."""

from .server import PROMETHEUS, PROMTOOL, RULES, PrometheusServer

__all__ = ["PROMETHEUS", "PROMTOOL", "RULES", "PrometheusServer"]
