"""What kept customers and reviews share: transactions, the way to Kafka's journals, and leases."""

from .lease import Lease
from .outbox import Outbox, OutgoingEvent, pages
from .rows import read_row, sound_row, write_row
from .transaction import JOURNALLED, Journalling, Transaction, transact

__all__ = [
    "JOURNALLED",
    "Journalling",
    "Lease",
    "Outbox",
    "OutgoingEvent",
    "Transaction",
    "pages",
    "read_row",
    "sound_row",
    "transact",
    "write_row",
]
