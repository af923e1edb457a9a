"""Give each record of a batch exactly one outcome."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic, NamedTuple, TypeVar, cast

from ...schemas.errors import AcrostreamError, InputError, ModelError, NoWatchlistError, StoreError
from ...schemas.settings.groups import Settings
from ...telemetry import metrics
from ...telemetry.health import Health
from ...telemetry.logs import describe_error, log
from ..kafka import Message, Record
from ..registry import RegistryError
from .decoding import Decoder, Deletion, Reason, RefusedError, origin_of
from .encoding import Encoder, dead_letter
from .role import EventT, InputT, Outcome, Role

_Result = TypeVar("_Result")

OUTAGES = (StoreError, NoWatchlistError, RegistryError)
# A model that is loaded on first use may be missing, which is no input's fault either.
_BLAMELESS = (*OUTAGES, ModelError)
_WINDOW = 100
_LONGEST_PAUSE_SECONDS = 1
# What the event loop may take on. Even the costliest such batch is well within a session.
_FEW_RECORDS, _FEW_BYTES = 32, 16_384


class EngineFailingError(AcrostreamError):
    """The engine fails so often that the fault cannot be the inputs'."""


class Processed(NamedTuple, Generic[InputT, EventT]):
    """The outcomes in order, and all the messages to write."""

    outcomes: list[Outcome[InputT, EventT]]
    messages: list[Message]


class Batches(Generic[InputT, EventT]):
    """But for `begin`, runs in the role's own thread, and blocks for as long as an outage lasts."""

    def __init__(self, role: Role[InputT, EventT], health: Health, settings: Settings) -> None:
        self._role, self._health = role, health
        self.decoder, self._encoder = Decoder(role.schema, settings), Encoder(settings)
        self._max_failures = settings.worker.max_engine_failures
        self._failed_lately: deque[bool] = deque(maxlen=_WINDOW)
        self._is_quick = role.is_quick and settings.registry.schema_registry is None
        self._parse_time = metrics.STAGE_DURATION.labels(role.name, "parse")
        self._engine_time = metrics.STAGE_DURATION.labels(role.name, "engine")

    @property
    def in_doubt(self) -> bool:
        """Whether failures run at a rate that would stop the worker, had it seen enough inputs.

        Offsets wait meanwhile, or each restart would turn a few more inputs into dead letters.
        """
        failed = self._failed_lately
        return failed.count(True) * _WINDOW > self._max_failures * len(failed)

    def open(self) -> None:
        """Wait until the role's engine has loaded, and its events can be written."""
        self._patiently(lambda: self._encoder.register(self._role.output_topic), OUTAGES)
        self._patiently(self._role.open, OUTAGES)

    def is_small(self, records: Sequence[Record]) -> bool:
        """Say whether a batch should take milliseconds, and reading it waits for nothing."""
        if not self._is_quick or len(records) > _FEW_RECORDS:
            return False
        return sum(len(record.value or b"") for record in records) <= _FEW_BYTES

    def begin(
        self, records: Sequence[Record]
    ) -> Processed[InputT, EventT] | Callable[[], Processed[InputT, EventT]]:
        """Process a small batch as far as that needs no store. Return any work that is left.

        At any trouble `process` starts over, and sees to it.
        """
        with suppress(Exception):
            started = time.perf_counter()
            inputs = [self.decoder.decode(record) for record in records]
            if not any(isinstance(given, Deletion) for given in inputs):
                inputs, parsed = cast("list[InputT]", inputs), time.perf_counter()
                begun = self._role.begin(inputs, list(map(origin_of, records)))
                self._parse_time.observe(parsed - started)
                valid = list(zip(records, inputs, strict=True))
                if callable(begun):
                    return partial(self._end, valid, begun, parsed)
                return self._processed(self._outcomes(valid, begun), (), parsed)
        return partial(self.process, records)

    def _end(
        self,
        valid: Sequence[tuple[Record, InputT]],
        events: Callable[[], Sequence[EventT]],
        started: float,
    ) -> Processed[InputT, EventT]:
        try:
            outcomes = self._outcomes(valid, events())
        except Exception:
            return self.process([record for record, _ in valid])
        return self._processed(outcomes, self._further(outcomes), started)

    def process(self, records: Sequence[Record]) -> Processed[InputT, EventT]:
        """Process any batch."""
        with self._parse_time.time():
            decoded = self._patiently(lambda: list(map(self._decode, records)), OUTAGES)
        started = time.perf_counter()
        answers = iter(self._answer([item for item in decoded if not isinstance(item, Outcome)]))
        outcomes = [item if isinstance(item, Outcome) else next(answers) for item in decoded]
        return self._processed(outcomes, self._further(outcomes), started)

    def _further(self, outcomes: Sequence[Outcome[InputT, EventT]]) -> Sequence[Message]:
        return self._patiently(lambda: self._role.further_messages(outcomes), OUTAGES)

    def _processed(
        self, outcomes: list[Outcome[InputT, EventT]], further: Sequence[Message], started: float
    ) -> Processed[InputT, EventT]:
        self._engine_time.observe(time.perf_counter() - started)
        return Processed(outcomes, [*further, *[outcome.message for outcome in outcomes]])

    def _decode(self, record: Record) -> tuple[Record, InputT] | Outcome[InputT, EventT]:
        try:
            given = self.decoder.decode(record)
        except RefusedError as error:
            return self._refuse(record, None, error.reason, str(error))
        if not isinstance(given, Deletion):
            return record, given
        if self.decoder.reads_changes:
            return Outcome(record, None, *self._encoder.erasure(record, given.id), given.id)
        outcome = self._refuse(record, None, "tombstone", "the message has no value")
        outcome.erases = given.id
        return outcome

    def _refuse(
        self, record: Record, given: InputT | None, reason: Reason, detail: str
    ) -> Outcome[InputT, EventT]:
        input_id = getattr(given, "id", None) or self.decoder.id_of(record)
        letter = dead_letter(record, input_id, reason, detail)
        message = self._encoder.dead_letter(record, letter, self.decoder.needs_header)
        return Outcome(record, given, letter, message)

    def _answer(self, valid: Sequence[tuple[Record, InputT]]) -> list[Outcome[InputT, EventT]]:
        try:
            return self._run_engine(valid) if valid else []
        except Exception as error:
            where = origin_of(valid[0][0]).model_dump()
            log.warning("batch failed; trying each input alone", **where, exc_info=error)
        return [self._answer_alone(record, given) for record, given in valid]

    def _answer_alone(self, record: Record, given: InputT) -> Outcome[InputT, EventT]:
        self._health.beat()
        try:
            return self._run_engine([(record, given)])[0]
        except InputError as error:
            return self._refuse(record, given, "invalid_input", str(error))
        except Exception as error:
            self._failed_lately.append(True)
            if (failures := sum(self._failed_lately)) > self._max_failures:
                raise EngineFailingError(
                    f"the engine failed on {failures} of the last {len(self._failed_lately)} valid "
                    f"inputs of {record.topic}, lastly with {describe_error(error)}. The rest are "
                    "left unread; see ACROSTREAM_MAX_ENGINE_FAILURES"
                ) from None
            return self._refuse(record, given, "engine_error", describe_error(error))

    def _run_engine(self, valid: Sequence[tuple[Record, InputT]]) -> list[Outcome[InputT, EventT]]:
        inputs = [given for _, given in valid]
        origins = [origin_of(record) for record, _ in valid]
        events = self._patiently(lambda: self._role.events(inputs, origins), _BLAMELESS)
        return self._outcomes(valid, events)

    def _outcomes(
        self, valid: Sequence[tuple[Record, InputT]], events: Sequence[EventT]
    ) -> list[Outcome[InputT, EventT]]:
        topic = self._role.output_topic
        outcomes = [
            Outcome(record, given, event, self._encoder.event(topic, event, record))
            for (record, given), event in zip(valid, events, strict=True)
        ]
        self._failed_lately.extend([False] * len(outcomes))
        return outcomes

    def _patiently(
        self, attempt: Callable[[], _Result], passing: tuple[type[AcrostreamError], ...]
    ) -> _Result:
        pause = 0.05
        try:
            while True:
                try:
                    return attempt()
                except passing as error:
                    if isinstance(error, StoreError):
                        metrics.STORE_ERRORS.labels(self._role.name).inc()
                    self._health.note("outage", str(error))
                    self._health.beat()
                time.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
        finally:
            self._health.note("outage", None)
