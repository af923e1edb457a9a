"""Tell which of a party's alerts are on entries that are one party."""

from collections.abc import Sequence
from functools import lru_cache

from ...models.corporate.groups import Profile, find_groups
from ...models.corporate.ownership import entry_name
from ...schemas.matches import Match
from ...storage.watchlist import Snapshot

_REMEMBERED = 16_384

_Key = tuple[str, str]


class Grouper:
    """Compares only entries that one party alerts on, so a list costs nothing more to load."""

    def __init__(self, snapshot: Snapshot) -> None:
        @lru_cache(_REMEMBERED)
        def profile(key: _Key) -> Profile:
            entity = snapshot.entities.find(*key)
            assert entity, "matches are with this version's entries"
            return Profile(entity)

        @lru_cache(_REMEMBERED)
        def groups(keys: tuple[_Key, ...]) -> dict[_Key, str]:
            firsts = find_groups(list(map(profile, keys)))
            return {key: entry_name(*keys[at]) for key, at in zip(keys, firsts, strict=True)}

        self._groups = groups

    def mark(self, matches: Sequence[Match], alerts: Sequence[Match]) -> None:
        """Give one party's matches their groups. Those that are no alerts stay alone."""
        keys = tuple(sorted((match.list, match.entity_id) for match in alerts))
        groups = self._groups(keys) if len(keys) > 1 else {}
        for match in matches:
            key = match.list, match.entity_id
            match.group = groups.get(key) or entry_name(*key)
