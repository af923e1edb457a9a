"""The two roles that a worker can take."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ...schemas.errors import SettingsError, StoreUnavailableError
from ...schemas.settings.groups import Settings
from ...storage.store import Store, open_store
from ..delivery.role import Role


def load_roles(names: Iterable[str], settings: Settings) -> list[Role[Any, Any]]:
    """Make the roles from the settings. Their engines load later, in the worker's threads."""
    return [_role(name, checked_store(settings), settings) for name in names]


def _role(name: str, store: Store, settings: Settings) -> Role[Any, Any]:
    # A worker with one role is spared the other's libraries.
    if name == "screening":
        from .screening import ScreeningRole

        return ScreeningRole(store, settings)
    from .expansion import ExpansionRole

    return ExpansionRole(store, settings)


def checked_store(settings: Settings) -> Store:
    """Fail at once on a refusal, or a store that evicts. An outage is waited out later."""
    if settings.store.store is None:
        raise SettingsError(
            "a worker needs ACROSTREAM_STORE, such as redis://127.0.0.1:6379/0, so that all "
            "workers screen against the same lists"
        )
    store = open_store(settings)
    with suppress(StoreUnavailableError):
        store.check_durable()
        store.count("watchlist")
    return store
