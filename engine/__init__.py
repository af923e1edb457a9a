"""The library API."""

import importlib
from typing import TYPE_CHECKING, Any

from .runtime.garbage import collector_paused

if TYPE_CHECKING:
    from .expander import Expander
    from .screener import Screener

__all__ = ["Expander", "Screener"]

# Imported on first use, so that each half of the product starts without loading the other.
_MODULES = {"Expander": "expander", "Screener": "screener"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with collector_paused():  # Imports leave no garbage, and looking for it takes a seventh longer.
        return getattr(importlib.import_module(f".{_MODULES[name]}", __name__), name)
