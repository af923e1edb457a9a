"""Apache Kafka and Redis on loopback, without Docker, for `make services`, tests and benchmarks."""

from .kafka import KafkaServer
from .programs import Package, ServiceError, find_program
from .redis import RedisServer
from .server import Server, free_port

__all__ = [
    "KafkaServer",
    "Package",
    "RedisServer",
    "Server",
    "ServiceError",
    "find_program",
    "free_port",
]
