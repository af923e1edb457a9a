"""What differs between screening and expansion, as delivery sees it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from ...engine.runtime.scheduler import PeriodicTask
from ...schemas.erasure_events import ErasureEvent
from ...schemas.events import DeadLetter, Event, Origin
from ...schemas.inputs import Input
from ..kafka import Message, Record

InputT = TypeVar("InputT", bound=Input)
EventT = TypeVar("EventT", bound=Event)

Publish = Callable[[Sequence[Message]], object]
"""Writes messages, and returns once the broker has acknowledged them."""


@dataclass(slots=True)
class Outcome(Generic[InputT, EventT]):
    """What became of one record."""

    record: Record
    input: InputT | None
    """None if the record's value was refused, or is a delete."""
    result: EventT | DeadLetter | ErasureEvent
    message: Message
    erases: str | None = None
    """The id that a tombstone, or a change stream's delete, names."""


class Role(ABC, Generic[InputT, EventT]):
    """`open`, `events` and `further_messages` are called from one thread, and may block.

    StoreError and NoWatchlistError from them mean an outage: the call is repeated until it
    succeeds, and no input is blamed.
    """

    name: str
    schema: type[InputT]
    input_topic: str
    output_topic: str
    further_topics: Sequence[str] = ()
    """Topics that `further_messages` and tasks write to; they must exist at the start."""
    batch_size: int
    is_quick = False
    """Whether a few inputs take milliseconds, so that `begin` is worth calling."""

    @abstractmethod
    def open(self) -> None:
        """Load the engine. Nothing is read from Kafka until this succeeds."""

    @abstractmethod
    def events(self, inputs: Sequence[InputT], origins: Sequence[Origin]) -> Sequence[EventT]:
        """Return one event for each input. After an error, each input is tried alone."""

    def begin(
        self, inputs: Sequence[InputT], origins: Sequence[Origin]
    ) -> Sequence[EventT] | Callable[[], Sequence[EventT]]:
        """Do as much of `events` as is quick and changes nothing, on the event loop.

        Return the events if the batch has no further messages, and otherwise the rest of the work.
        """
        return partial(self.events, inputs, origins)

    def further_messages(self, outcomes: Sequence[Outcome[InputT, EventT]]) -> Sequence[Message]:
        """Return what else the broker must acknowledge before the batch's offsets are committed.

        The outcomes are in the order read, dead letters and deletes included.
        """
        return ()

    @abstractmethod
    def count(self, delivered: Sequence[tuple[InputT, EventT]]) -> None:
        """Add acknowledged events to the metrics. Runs on the event loop."""

    @property
    def holds_commits(self) -> bool:
        """Whether finished batches left work that a crash would lose, so offsets must wait.

        Asked on the event loop, after each batch and when idle.
        """
        return False

    def obstacle(self) -> str | None:
        """Say why the next input would have to wait, for `/readyz`. Runs on the event loop."""
        return None

    def periodic_tasks(self, publish: Publish) -> Sequence[PeriodicTask]:
        """Return the work to repeat once the role is open.

        After an outage a task runs again. Any other error stops the worker.
        """
        return ()
