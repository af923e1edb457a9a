"""One Prometheus that scrapes ports of this machine."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..services import Package, Server, find_program, free_port

RULES = Path(__file__).resolve().with_name("rules.yml")
PROMTOOL = Package("promtool", "prometheus", "prometheus", relocatable=True)
PROMETHEUS = Package("prometheus", "prometheus", "prometheus", relocatable=True)


class PrometheusServer(Server):
    """`jobs` gives the ports to scrape by job name, and `interval` is a Prometheus duration."""

    def __init__(
        self,
        folder: Path,
        jobs: Mapping[str, Sequence[int]],
        *,
        port: int | None = None,
        interval: str = "5s",
    ) -> None:
        super().__init__(folder)
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data = self.folder / "data"
        self._config = {
            "global": {"scrape_interval": interval, "evaluation_interval": interval},
            "rule_files": [str(RULES)],
            "scrape_configs": [
                {
                    "job_name": job,
                    "static_configs": [{"targets": [f"127.0.0.1:{p}" for p in ports]}],
                }
                for job, ports in jobs.items()
            ],
        }

    def prepare(self) -> list[str]:
        # JSON is YAML too.
        text = json.dumps(self._config, indent=2, ensure_ascii=False)
        (self.folder / "prometheus.yml").write_text(text, encoding="utf-8")
        return [
            str(find_program(PROMETHEUS)),
            "--config.file=prometheus.yml",
            f"--storage.tsdb.path={self.data}",
            f"--web.listen-address=127.0.0.1:{self.port}",
        ]

    def is_ready(self, log: str) -> bool:
        return "Server is ready to receive web requests" in log
