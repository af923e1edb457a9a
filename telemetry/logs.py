"""Logs as JSON Lines on standard error, with no customer data in them."""

import logging
import sys
import time
import traceback
from pathlib import Path

import structlog
from aiokafka.errors import KafkaError
from structlog.typing import EventDict, Processor, WrappedLogger

from ..schemas.errors import AcrostreamError

log = structlog.stdlib.get_logger("acrostream")

_REPEAT_SECONDS = 10


def describe_error(error: BaseException) -> str:
    """Name a failure. An unforeseen one may quote a customer, so its text is left out."""
    if isinstance(error, AcrostreamError | KafkaError):
        return str(error)
    return " in ".join([type(error).__name__, *_frames(error)[-1:]])


def _frames(error: BaseException) -> list[str]:
    return [
        f"{frame.name} ({'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno})"
        for frame in traceback.extract_tb(error.__traceback__, limit=-20)
    ]


def _without_error_text(_logger: WrappedLogger, _level: str, entry: EventDict) -> EventDict:
    raised = entry.pop("exc_info", None)
    error = raised if isinstance(raised, BaseException) else raised and raised[1]
    if isinstance(error, BaseException):
        entry["error"] = describe_error(error)
        if not isinstance(error, AcrostreamError):
            entry["stack"] = _frames(error)
    return entry


class _Sparing(logging.Filter):
    """In an outage the Kafka client repeats itself many times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._said_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if not record.name.startswith("aiokafka"):
            return True
        statement, now = (record.pathname, record.lineno), time.monotonic()
        if now < self._said_at.get(statement, -_REPEAT_SECONDS) + _REPEAT_SECONDS:
            return False
        self._said_at[statement] = now
        return True


def configure_logs(level: str, **fields: object) -> None:
    """Send our logs, and the warnings of libraries, to standard error. Each line has `fields`."""
    shared: list[Processor] = [
        lambda _logger, _level, entry: {**entry, **fields},
        structlog.stdlib.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.processors.TimeStamper(fmt="iso", key="time"),
    ]
    formatter = structlog.stdlib.ProcessorFormatter
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, *shared, formatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.addFilter(_Sparing())
    handler.setFormatter(
        formatter(
            foreign_pre_chain=shared,
            processors=[
                formatter.remove_processors_meta,
                _without_error_text,
                structlog.processors.JSONRenderer(),
            ],
        )
    )
    ours = logging.getLevelNamesMapping()[level.upper()]
    # Below warnings, aiokafka logs the messages themselves.
    logging.basicConfig(handlers=[handler], level=max(ours, logging.WARNING), force=True)
    logging.getLogger("acrostream").setLevel(ours)
    logging.getLogger("mode.timers").setLevel(logging.ERROR)
    logging.captureWarnings(True)
