"""Ask a Prometheus what Grafana would ask it."""

import json

import httpx

from support.data import REPOSITORY

DASHBOARDS = sorted((REPOSITORY / "deploy/grafana/dashboards").glob("*.json"))


def panels(path):
    return [panel for panel in json.loads(path.read_text())["panels"] if panel["type"] != "row"]


def ask(url, endpoint, **parameters):
    answer = httpx.get(f"{url}/api/v1/{endpoint}", params=parameters, trust_env=False, timeout=60)
    assert answer.status_code == 200, f"{parameters}: {answer.text}"
    return answer.json()["data"]


def values(url, query, **parameters):
    return [
        float(found["value"][1]) for found in ask(url, "query", query=query, **parameters)["result"]
    ]


def shown(url, panel, *, at, seconds):
    """Return a panel's last values by legend, with all its windows set to so many seconds."""
    by_legend = {}
    for target in panel["targets"]:
        query = target["expr"]
        for variable in ("$__rate_interval", "$__range"):
            query = query.replace(variable, f"{seconds}s")
        if target["instant"]:
            result = ask(url, "query", query=query, time=at)["result"]
        else:
            result = ask(url, "query_range", query=query, start=at, end=at, step=1)["result"]
        assert result, f"no data for {panel['title']}: {query}"
        for series in result:
            legend = target["legendFormat"]
            for label, value in series["metric"].items():
                legend = legend.replace("{{" + label + "}}", value)
            assert "{{" not in legend, f"{panel['title']} lacks a label for {legend}"
            assert legend not in by_legend, f"{panel['title']} has two series named {legend}"
            by_legend[legend] = float((series.get("value") or series["values"][-1])[1])
    return by_legend
