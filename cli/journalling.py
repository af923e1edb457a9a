"""Open the store for a command that changes customers or reviews."""

from collections.abc import Generator
from contextlib import closing, contextmanager

from ..engine.onboarding import Desk
from ..index.records import Journalling
from ..index.store import open_store
from ..schemas.errors import AcrostreamError
from ..schemas.settings.kafka import KafkaSettings
from .output import remark


@contextmanager
def journalled_desk() -> Generator[Desk]:
    """With ACROSTREAM_KAFKA set, changes are journalled at the end; else a worker does that."""
    with open_store() as store:
        if not KafkaSettings.load().is_configured:
            yield Desk(store)
            return
        from ..streams.onboarding.serving import KafkaTrail

        yield Desk(store, Journalling.OUTBOX)
        try:
            with closing(KafkaTrail(store)) as trail:
                trail.send()
        except AcrostreamError as error:
            remark(f"warning: stored, but not yet journalled; a worker will do that. {error}")
