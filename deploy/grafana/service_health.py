"""The dashboard for whoever is on call."""

from grafana_foundation_sdk.models.dashboard import Dashboard

from .panels import Panel, assemble, figure, graph, labels
from .queries import mean, quantile, rate, share, total

_PERCENTILES = {"median": 0.5, "95th": 0.95, "99th": 0.99}
# Other programs export process metrics under the same names. Each of ours has this series.
_OURS = "and on (job, instance) acrostream_documents_total"


def _overview() -> list[list[Panel]]:
    return [
        [
            figure(
                "Ready workers",
                "Workers that can give inputs their outcomes. `/readyz` says why one cannot.",
                "short",
                {"{{role}}": "sum by (role) (acrostream_ready)"},
                colour="red",
                steps={1: "green"},
            ),
            figure(
                "Time without progress",
                "On the worst worker, as of its last scrape. Finding nothing to do is progress.",
                "s",
                {
                    "{{role}}": "max by (role) "
                    "(timestamp(acrostream_ready) - acrostream_last_progress_timestamp_seconds)"
                },
                colour="green",
                steps={60: "orange", 120: "red"},
            ),
            figure(
                "Dead letters",
                "Inputs that got no event over the time shown, apart from tombstones.",
                "short",
                {"{{role}}": total('dead_letters_total{reason!="tombstone"}', "role")},
                colour="green",
                steps={1: "red"},
            ),
            labels(
                "Models",
                "The model version and device of each role.",
                {
                    "{{role}}: {{version}} on {{device}}": "count by (role, version, device) "
                    "(acrostream_model_info == 1)"
                },
            ),
        ],
        [
            graph(
                "Throughput",
                "Inputs a second whose outcome the broker has acknowledged.",
                "ops",
                {"{{role}}": rate("batch_size_sum", "role")},
            ),
            graph(
                "Consumer lag",
                "Inputs still without an outcome. Only partitions that a worker holds are counted.",
                "short",
                {"{{role}}": "sum by (role) (max by (role, partition) (acrostream_consumer_lag))"},
            ),
        ],
    ]


def _latency() -> list[list[Panel]]:
    return [
        [
            graph(
                f"Latency of {role}",
                "From an input's Kafka timestamp to the acknowledgement of its outcome.",
                "s",
                {
                    name: quantile(level, f'event_latency_seconds{{role="{role}"}}')
                    for name, level in _PERCENTILES.items()
                },
            )
            for role in ("screening", "expansion")
        ],
        [
            graph(
                "Time per stage",
                "Mean time of a batch. `publish` waits on Kafka, `engine` on the CPU or the store.",
                "s",
                {"{{role}}: {{stage}}": mean("stage_duration_seconds", "role, stage")},
            ),
            graph(
                "Batch size",
                "Mean inputs in a batch. Batches grow as a worker nears its capacity.",
                "short",
                {"{{role}}": mean("batch_size", "role")},
            ),
        ],
    ]


def _failures() -> list[list[Panel]]:
    return [
        [
            graph(
                "Dead letters by reason",
                "`acrostream dead-letters list` shows them.",
                "ops",
                {"{{reason}}": rate("dead_letters_total", "reason")},
                stacked=True,
            ),
            graph(
                "Store errors",
                "Screening goes on from the list in memory, and documents wait.",
                "ops",
                {"{{role}}": rate("store_errors_total", "role")},
            ),
            graph(
                "Expired inputs and cut messages",
                "Inputs that retention deleted unread, and messages cut to fit the broker.",
                "ops",
                {
                    "{{role}}: expired": rate("expired_offsets_total", "role"),
                    "{{role}}: cut": rate("cut_messages_total", "role"),
                },
            ),
        ]
    ]


def _resources() -> list[list[Panel]]:
    hits = rate('cache_lookups_total{result="hit"}')
    return [
        [
            graph(
                "CPU",
                "Cores that each worker and API process uses.",
                "short",
                {"{{instance}}": f"rate(process_cpu_seconds_total[$__rate_interval]) {_OURS}"},
            ),
            graph(
                "Memory",
                "Resident memory of each process, and the GPU memory that it holds.",
                "bytes",
                {
                    "{{instance}}": f"process_resident_memory_bytes {_OURS}",
                    "{{instance}}: GPU": "acrostream_gpu_memory_bytes",
                },
            ),
            graph(
                "Cache hits",
                "Share of the expander's look-ups that its cache answers.",
                "percentunit",
                {"hits": share(hits, rate("cache_lookups_total"))},
            ),
        ]
    ]


def build() -> Dashboard:
    """Make the dashboard."""
    return assemble(
        "Service health",
        "Whether the workers keep up, and what fails.",
        "1h",
        {
            "Overview": _overview(),
            "Latency": _latency(),
            "Failures": _failures(),
            "Resources": _resources(),
        },
    )
