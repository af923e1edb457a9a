"""The shared store: a Redis hash for each table, or a sorted set for a sorted one."""

import ssl
import threading
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import hiredis
import redis
from redis.exceptions import NoPermissionError, RedisClusterException

from ...schemas.errors import StoreError, StoreUnavailableError
from .base import ERASURE_TABLES, SORTED_TABLES, Changes, Store, refuse_newer_format
from .redis_address import Primary, RedisAddress
from .redis_script import WRITE, WRITE_WHEN_FULL, Answer, script_arguments

_OLDEST_REDIS = 7
_REFUSALS = (redis.AuthenticationError, NoPermissionError)

_hiredis: Any = hiredis
_Command = tuple[str | bytes | int, ...]


def _exchange(client: Any, commands: Sequence[_Command]) -> list[Any]:
    """Send commands on one connection, in one round trip, and return their replies.

    redis-py's pipeline encodes each argument in Python, and its errors quote the command.
    """
    packed = b"".join(map(_hiredis.pack_command, commands))
    connection = client.connection_pool.get_connection()
    try:
        connection.send_packed_command([packed])
        return [connection.read_response() for _ in commands]
    except BaseException:
        connection.disconnect()  # Replies may be left unread.
        raise
    finally:
        client.connection_pool.release(connection)


class RedisStore(Store):
    """A store that all workers share. It finds the primary on first use, and after each failure.

    A write counts once so many `replicas` have it; by default one, if the primary has any.
    """

    def __init__(
        self,
        address: RedisAddress,
        *,
        namespace: str = "",
        replicas: int | None = None,
        timeout: float = 10,
    ) -> None:
        self._address, self._name = address, f"the store {address.place}"
        root = f"{namespace}.acrostream" if namespace else "acrostream"
        if address.kind == "cluster":
            root = f"{{{root}}}"  # A write spans tables, so all must be in one slot.
        self._format_key, self._state_key = f"{root}:format", f"{root}:state"
        self._prefix = f"{root}:table:"
        self._replicas, self._has_replica = replicas, False
        self._replica_patience_ms = max(1, int(500 * timeout))
        self._primary: Primary | None = None
        self._replacing = threading.Lock()
        self._known_writes = 0

    def _connect(self) -> Primary:
        primary = self._address.primary(self._format_key)
        self._inspect(primary.client)
        refuse_newer_format(self._name, int(primary.client.get(self._format_key) or 0))
        with self._replacing:
            self._primary = self._primary or primary
            return self._primary

    def _inspect(self, client: Any) -> dict[str, Any]:
        try:
            info: dict[str, Any] = client.info()
        except (NoPermissionError, redis.ResponseError):
            return {}  # INFO is commonly withheld, and the store works without it.
        version = str(info.get("redis_version", _OLDEST_REDIS))
        if int(version.partition(".")[0]) < _OLDEST_REDIS:
            raise StoreError(
                f"{self._name} is Redis {version}; acrostream needs Redis {_OLDEST_REDIS}.0 or "
                "later, or Valkey"
            )
        if info.get("cluster_enabled") and self._address.kind != "cluster":
            raise StoreError(f"{self._name} is a node of a Cluster: write redis+cluster://…")
        replicas = (info.get(f"slave{number}") for number in range(info.get("connected_slaves", 0)))
        # One that goes is still waited for, once: it may have been promoted.
        self._has_replica = any(one and one["state"] == "online" for one in replicas) or (
            self._has_replica and self._primary is not None
        )
        return info

    @contextmanager
    def _guarded(self) -> Generator[Any]:
        try:
            yield (self._primary or self._connect()).client
        except (redis.RedisError, RedisClusterException) as error:
            if not isinstance(error, redis.OutOfMemoryError):
                self._primary = None  # Other threads may still use it, so it is left to be freed.
            if isinstance(error, _REFUSALS) or isinstance(error.__cause__, _REFUSALS):
                raise StoreError(
                    f"{self._name} refused the user name or password, or that user's rights"
                ) from None
            untrusted = isinstance(error.__context__, ssl.SSLCertVerificationError)
            kind = StoreError if untrusted else StoreUnavailableError
            # Sentinel's own words quote its clients' options.
            why = str(error).partition(" : ")[0]
            raise kind(f"cannot use {self._name}: {why}") from None

    def get_many(self, table: str, keys: Sequence[str]) -> list[bytes | None]:
        with self._guarded() as client:
            return _exchange(client, [("HMGET", self._prefix + table, *keys)])[0] if keys else []

    def get_by_table(self, keys: Mapping[str, Sequence[str]]) -> list[list[bytes | None]]:
        if len(keys) < 2:
            return super().get_by_table(keys)
        reads = [("HMGET", self._prefix + table, *some) for table, some in keys.items()]
        with self._guarded() as client:
            return _exchange(client, reads)

    def write(self, changes: Changes, *, expected: Changes | None = None) -> bool:
        return bool(self._run(changes, expected or {}).applied)

    def _run(self, changes: Changes, expected: Changes) -> Answer:
        with self._guarded() as client:
            try:
                return self._run_on(client, changes, expected)
            except redis.ReadOnlyError:
                self._primary = None  # Nothing was written, so the new primary can be asked.
                return self._run_on(self._connect().client, changes, expected)

    def _run_on(self, client: Any, changes: Changes, expected: Changes) -> Answer:
        tables, arguments = script_arguments(changes, expected, self._known_writes)
        keys = [self._format_key, self._state_key, *(self._prefix + table for table in tables)]
        grows = any(
            value is not None and table not in ERASURE_TABLES
            for (table, _), value in changes.items()
        )
        script = WRITE if grows else WRITE_WHEN_FULL
        replicas = int(self._has_replica) if self._replicas is None else self._replicas
        commands: list[_Command] = [("EVAL", script, len(keys), *keys, *arguments)]
        if changes and replicas:
            commands.append(("WAIT", replicas, self._replica_patience_ms))
        replies = _exchange(client, commands)
        answer = Answer(*replies[0])
        refuse_newer_format(self._name, answer.format)
        if answer.applied and replies[1:] and replies[1] < replicas:
            raise redis.TimeoutError(f"{replies[1]} of {replicas} replicas have the write")
        self._known_writes = max(self._known_writes, answer.writes)
        return answer

    def check_durable(self) -> None:
        with self._guarded() as client:
            policy = self._inspect(client).get("maxmemory_policy", "")
        # The volatile policies spare keys that never expire, as ours.
        if policy.startswith("allkeys"):
            raise StoreError(
                f"{self._name} has maxmemory-policy {policy}, so it may evict customers, alerts "
                "and lists; set it to noeviction"
            )

    def has_lost_records(self) -> bool:
        if not self._known_writes:
            with self._guarded() as client:
                self._known_writes = int(client.hget(self._state_key, "writes") or 0)
        return bool(self._run({}, {}).lost)

    def forget_loss(self) -> None:
        with self._guarded() as client, client.pipeline() as commands:
            # Above any count that a running process knows of.
            commands.delete(self._state_key).hset(self._state_key, "writes", time.time_ns() // 1000)
            commands.execute()

    def items(self, table: str) -> Iterator[tuple[str, bytes]]:
        seen: set[bytes] = set()  # HSCAN may repeat a key.
        with self._guarded() as client:
            is_sorted = table in SORTED_TABLES
            scan = client.zscan_iter if is_sorted else client.hscan_iter
            for key, value in scan(self._prefix + table, count=1000):
                if key not in seen:
                    seen.add(key)
                    yield key.decode(), b"" if is_sorted else value

    def keys_between(self, table: str, start: str, stop: str, limit: int) -> list[str]:
        with self._guarded() as client:
            keys = client.zrangebylex(self._prefix + table, f"[{start}", f"({stop}", 0, limit)
            return [key.decode() for key in keys]

    def counts(self, *tables: str) -> list[int]:
        with self._guarded() as client, client.pipeline(transaction=len(tables) > 1) as reads:
            for table in tables:
                (reads.zcard if table in SORTED_TABLES else reads.hlen)(self._prefix + table)
            return reads.execute()

    def tables(self) -> list[str]:
        with self._guarded() as client:
            client.exists(self._format_key)  # SCAN would not say that the slot has moved.
            keys = client.scan_iter(match=self._prefix + "*", count=1000)
            return sorted({key.decode().removeprefix(self._prefix) for key in keys})

    def close(self) -> None:
        primary, self._primary = self._primary, None
        for client in primary or ():
            with suppress(redis.RedisError):
                client.close()
