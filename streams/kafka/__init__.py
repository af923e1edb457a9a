"""Talking to Kafka with the project's settings: topics, writing and reading."""

from .connection import BrokerError as BrokerError
from .message import Message as Message
from .message import Record as Record
from .publisher import BlockingPublisher as BlockingPublisher
from .publisher import Publisher as Publisher
from .reader import Reader as Reader
from .topics import Topics as Topics
from .topics import create_topics as create_topics
