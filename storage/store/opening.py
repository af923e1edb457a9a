"""Choose the kind of store from its address."""

import re
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from ...schemas.errors import SettingsError
from ...schemas.settings.base import read_secret
from ...schemas.settings.groups import Settings
from .base import Store
from .sqlite import SqliteStore


def open_store(settings: Settings) -> Store:
    """Open the Redis address or the SQLite path that the settings name."""
    store = _open(settings)
    store.cache_folder = settings.store.cache or user_cache_path("acrostream") / "indexes"
    return store


def _open(settings: Settings) -> Store:
    own, namespace = settings.store, settings.common.namespace
    address = own.store.get_secret_value() if own.store else ""
    if re.match(r"rediss?(\+\w+)?://", address):
        from .redis import RedisStore
        from .redis_address import RedisAddress

        servers = RedisAddress(
            address,
            password=read_secret(own.store_password, own.store_password_file),
            sentinel_password=read_secret(own.sentinel_password, own.sentinel_password_file),
            ca_file=own.store_ca_file,
            timeout=own.store_timeout,
        )
        return RedisStore(
            servers, namespace=namespace, replicas=own.store_replicas, timeout=own.store_timeout
        )
    if "://" in address:
        raise SettingsError(
            "the store must be redis://…, redis+sentinel://…, redis+cluster://…, one of those with "
            "rediss for TLS, or the path of a SQLite file"
        )
    try:
        path = Path(address or user_data_path("acrostream") / "store.sqlite").expanduser()
    except RuntimeError:
        raise SettingsError(f"cannot find the home folder in the store's path {address}") from None
    return SqliteStore(path, namespace=namespace, timeout=own.store_timeout)
