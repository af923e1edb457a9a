"""Consume match events so that each takes effect once, although Kafka may deliver it again.

pip install confluent-kafka
python examples/drop_repeats.py 127.0.0.1:9092 decisions.sqlite
"""

import argparse
import json
import signal
import sqlite3
import sys
from contextlib import closing, suppress
from typing import Any

from confluent_kafka import Consumer

TABLES = """
CREATE TABLE IF NOT EXISTS seen (event_id TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS decisions (customer TEXT, decision TEXT, watchlist_version TEXT);
"""


def apply_once(database: sqlite3.Connection, event: dict[str, Any]) -> bool:
    """Record the id and the effect in one transaction. Return False for a repeat."""
    if event["schema_version"] != 1:
        sys.exit(f"error: unknown schema_version {event['schema_version']}")
    with database:
        added = database.execute("INSERT OR IGNORE INTO seen VALUES (?)", [event["event_id"]])
        if added.rowcount:
            row = [event["id"], event["decision"], event["watchlist_version"]]
            database.execute("INSERT INTO decisions VALUES (?, ?, ?)", row)
    return bool(added.rowcount)


def consume(consumer: Consumer, database: sqlite3.Connection) -> None:
    """Mark an offset for commit only once its event is in the database."""
    while True:
        if (message := consumer.poll(1)) is None:
            continue
        if error := message.error():
            print(error, file=sys.stderr)
            continue
        event = json.loads(message.value() or b"")
        if apply_once(database, event):
            print(json.dumps({"id": event["id"], "decision": event["decision"]}), flush=True)
        consumer.store_offsets(message)


def main() -> None:
    """Run until Ctrl-C or SIGTERM."""
    parser = argparse.ArgumentParser(description="Write each match event to SQLite once.")
    parser.add_argument("brokers")
    parser.add_argument("database")
    parser.add_argument("--topic", default="match-events")
    parser.add_argument("--group", default="drop-repeats")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    config = {
        "bootstrap.servers": arguments.brokers,
        "group.id": arguments.group,
        "auto.offset.reset": "earliest",
        "enable.auto.offset.store": False,
    }
    with closing(sqlite3.connect(arguments.database)) as database:
        database.executescript(TABLES)
        with closing(Consumer(config)) as consumer, suppress(KeyboardInterrupt):
            consumer.subscribe([arguments.topic])
            consume(consumer, database)


if __name__ == "__main__":
    main()
