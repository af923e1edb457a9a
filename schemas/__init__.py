"""Records, events and errors: the types that the public API takes and returns."""

from .entities import Entity, ListedIdentifier
from .errors import (
    AcrostreamError,
    InputError,
    ModelError,
    NoWatchlistError,
    SettingsError,
    StoreError,
    StoreUnavailableError,
)
from .events import DeadLetter, Origin
from .expansions import Expansion, ExpansionEvent
from .inputs import CustomerRecord, Document, Identifier
from .matches import Match, MatchEvent

__all__ = [
    "AcrostreamError",
    "CustomerRecord",
    "DeadLetter",
    "Document",
    "Entity",
    "Expansion",
    "ExpansionEvent",
    "Identifier",
    "InputError",
    "ListedIdentifier",
    "Match",
    "MatchEvent",
    "ModelError",
    "NoWatchlistError",
    "Origin",
    "SettingsError",
    "StoreError",
    "StoreUnavailableError",
]
