"""`make services` and `make services-stop`. Data is kept in the folder between runs."""

import argparse
import re
import sys
from pathlib import Path

from .kafka import KafkaServer
from .programs import ServiceError, say
from .redis import RedisServer
from .server import free_port


def _servers(folder: Path) -> tuple[KafkaServer, RedisServer]:
    """Keep the ports of running servers. Others get their last or usual port if it is free."""
    ports = folder / "ports"
    known = re.findall(r"\d+", ports.read_text()) if ports.exists() else ["9092", "6379"]
    kafka = KafkaServer(folder / "kafka", port=int(known[0]))
    redis = RedisServer(folder / "redis", port=int(known[1]), persistent=True)
    if not kafka.process:
        kafka = KafkaServer(kafka.folder, port=free_port(kafka.port))
    if not redis.process:
        redis = RedisServer(redis.folder, port=free_port(redis.port), persistent=True)
    return kafka, redis


def start(folder: Path) -> tuple[KafkaServer, RedisServer]:
    """Start whichever server is not running, and write their addresses to `env`."""
    folder.mkdir(parents=True, exist_ok=True)
    kafka, redis = _servers(folder)
    (folder / "ports").write_text(f"{kafka.port} {redis.port}\n")
    kafka.start(detached=True)
    redis.start(detached=True)
    (folder / "env").write_text(f"ACROSTREAM_KAFKA={kafka.address}\nACROSTREAM_STORE={redis.url}\n")
    say(f"Kafka is on {kafka.address} and Redis on {redis.url}. To use them in this shell:")
    say(f"  set -a; . {folder / 'env'}; set +a")
    return kafka, redis


def stop(folder: Path) -> None:
    """Stop both servers."""
    for server in _servers(folder):
        server.stop()
    (folder / "env").unlink(missing_ok=True)
    say(f"Kafka and Redis are stopped. Delete {folder} to drop their data.")


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="python -m deploy.services", description=__doc__)
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("--folder", type=Path, default=Path(".services"))
    arguments = parser.parse_args()
    try:
        (start if arguments.action == "start" else stop)(arguments.folder)
    except ServiceError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
