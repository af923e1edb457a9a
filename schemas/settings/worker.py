"""How a worker batches, commits, logs and judges its own health."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from .base import EnvSettings


class WorkerSettings(EnvSettings):
    """Times are in seconds."""

    metrics_port: int = Field(
        default=9464,
        ge=0,
        le=65535,
        description="Port of a worker's `/metrics`, `/healthz` and `/readyz`.",
    )
    processes: int = Field(
        default=1,
        ge=1,
        le=256,
        description="Processes that a worker runs, each on its own partitions. One uses one core.",
    )
    record_batch_size: int = Field(
        default=512, ge=1, description="Most records screened in one batch."
    )
    document_batch_size: int = Field(
        default=32, ge=1, description="Most documents expanded in one batch."
    )
    commit_interval: float = Field(default=0.5, gt=0, description="Seconds between offset commits.")
    session_timeout: float = Field(
        default=10,
        ge=1,
        description="Seconds until a crashed worker's partitions go to the others.",
    )
    stuck_after: float = Field(
        default=120, gt=0, description="Seconds without progress after which `/healthz` fails."
    )
    max_engine_failures: int = Field(
        default=50,
        ge=0,
        le=100,
        description="A worker stops when the engine fails on more of its last 100 valid inputs "
        "than this. At 100 it never does.",
    )
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(lambda name: name.lower())
    ] = Field(default="info", description="`debug`, `info`, `warning` or `error`.")
