"""Talking to Kafka with the project's settings: topics, writing and reading."""

from .connection import BrokerError
from .message import Message, Record
from .publisher import BlockingPublisher, Publisher
from .reader import Reader
from .topics import Topics, create_topics

__all__ = [
    "BlockingPublisher",
    "BrokerError",
    "Message",
    "Publisher",
    "Reader",
    "Record",
    "Topics",
    "create_topics",
]
