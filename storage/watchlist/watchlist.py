"""The watchlist in a store.

Every change is one conditional write that holds the new entries, the pointer and the removal of
what is no longer kept. So a loader that dies leaves nothing half done, and one that loses a race
works its change out again on top of the winner's.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ...schemas.entities import Entity
from ...schemas.errors import InputError, NoWatchlistError, StoreUnavailableError
from ...schemas.settings.lists import ListSettings
from ..store import Slot, Store, attempts
from . import changes
from .cache import expired_caches
from .pointer import ListInfo, Pointer, Release, UpdateFailures, version_of
from .repeats import is_repeated, with_original_weakness
from .retention import retain, retained
from .sealing import CorruptError, seal, unseal
from .segments import in_segments
from .snapshot import PackedList, Snapshot, list_entries, list_text, pack_lists

Prepare = Callable[[Snapshot], object]
"""Called with a version before it goes live, to fill its cache. If it raises, nothing changes."""

POINTER: Slot = ("watchlist", "pointer")
_LISTS = "watchlist-lists"
_DEFAULTS = ListSettings.model_construct()


class Watchlist:
    """The live lists of one store. Thread-safe. Only changes need the settings."""

    def __init__(self, store: Store, settings: ListSettings = _DEFAULTS) -> None:
        self._store, self._settings = store, settings

    def latest(self) -> Pointer:
        """Read the pointer, lists or none. Its activation is 0 in a new or a flushed store."""
        return _decoded(self._store.get(*POINTER))

    def pointer(self) -> Pointer | None:
        """Say what is live, in one small read; None if no list is."""
        pointer = self.latest()
        return pointer if pointer.lists else None

    def failures(self) -> dict[str, UpdateFailures]:
        """Return the failed updates by list, even where no list has loaded yet."""
        return self.latest().failures

    def live(self) -> Snapshot:
        """Read the live version, refusing it with StoreError unless its checksums hold."""
        while pointer := self.pointer():
            try:
                return self._snapshot(pointer)
            except CorruptError:
                # Its entries may only have been cleared away while we read.
                latest = self.pointer()
                if latest and latest.activation == pointer.activation:
                    raise
        raise NoWatchlistError("no watchlist is loaded; run `acrostream watchlist load FILE`")

    def release(self, version: str | None) -> Release | None:
        """Describe a version, by default the live one; None if it is not kept."""
        pointer = self.latest()
        kept = (one for one in (pointer, *pointer.history) if version in (None, one.version))
        return next(kept, None) or retained(self._store, version or "")

    def snapshot(self, version: str) -> Snapshot | None:
        """Read the live version or an earlier one; None if it is not kept."""
        return self._snapshot(release) if (release := self.release(version)) else None

    def entry(self, list_name: str, entity_id: str, version: str | None = None) -> Entity:
        """Read one entry, as of the live version or a kept one. InputError says what is missing."""
        if (release := self.release(version)) is None:
            raise InputError(
                "no such version is kept; see ACROSTREAM_LIST_HISTORY and ACROSTREAM_EVIDENCE_DAYS"
            )
        if (info := release.list_named(list_name)) is None:
            names = ", ".join(info.name for info in release.lists) or "none"
            raise InputError(f"that version has no such list; its lists are: {names}")
        entries = list_entries(self._store, info, self._store.get(_LISTS, info.digest))
        if (entity := entries.find(entity_id)) is None:
            raise InputError(f"the list {list_name} has no such entry in version {release.version}")
        if is_repeated(entity):
            return self._snapshot(release).entities.find(list_name, entity_id) or entity
        return entity

    def load(
        self,
        entities: Iterable[Entity],
        *,
        force: bool = False,
        prepare: Prepare | None = None,
    ) -> Pointer:
        """Make these entities' lists live, in place of those of the same names.

        `force` accepts a list that shrank sharply, and replaces a corrupt pointer.
        """
        return self.load_packed(pack_lists(entities), force=force, prepare=prepare)

    def load_packed(
        self, packed: Sequence[PackedList], *, force: bool = False, prepare: Prepare | None = None
    ) -> Pointer:
        """Do as `load`, for lists that carry what their publisher said about them."""
        if not packed:
            raise InputError("the list is empty; to take a list out, use `watchlist remove`")
        settings = self._settings

        def change(pointer: Pointer) -> Pointer:
            for one in () if force else packed:
                old = pointer.list_named(one.info.name)
                changes.refuse_shrinkage(old, one.info, settings.list_max_shrink)
            return changes.loaded(pointer, [one.info for one in packed], settings.list_history)

        return self._commit(change, prepare, {one.info.digest: one for one in packed}, force)

    def remove(self, name: str, *, prepare: Prepare | None = None) -> Pointer:
        """Take one list out of the live version."""
        keep = self._settings.list_history
        return self._commit(lambda pointer: changes.removed(pointer, name, keep), prepare)

    def rollback(self, *, prepare: Prepare | None = None) -> Pointer:
        """Make the version before the last load or removal live again; repeat to go further."""
        keep = self._settings.list_history

        def change(pointer: Pointer) -> Pointer:
            following = changes.rolled_back(pointer, keep)
            for info in following.lists:
                list_text(info, self._store.get(_LISTS, info.digest))
            return following

        return self._commit(change, prepare)

    def is_intact(self, info: ListInfo) -> bool:
        """Say whether a list's stored entries pass their checksum."""
        try:
            list_text(info, self._store.get(_LISTS, info.digest))
        except CorruptError:
            return False
        return True

    def record_check(self, info: ListInfo) -> None:
        """Note that the publisher still serves this list."""
        self._commit(lambda pointer: changes.confirmed(pointer, info))

    def record_failure(self, name: str, reason: str) -> None:
        """Note a failed update, for `watchlist status` and the workers' metrics."""
        self._commit(lambda pointer: changes.failed(pointer, name, reason))

    def _snapshot(self, release: Release, fresh: Mapping[Slot, bytes] = {}) -> Snapshot:
        store, slots = self._store, [(_LISTS, info.digest) for info in release.lists]
        lists = [
            list_entries(store, info, fresh.get(slot) or store.get(*slot))
            for info, slot in zip(release.lists, slots, strict=True)
        ]
        entities = with_original_weakness(lists)
        return Snapshot(release.version, release.activation, entities, release.lists, store)

    def _commit(
        self,
        change: Callable[[Pointer], Pointer],
        prepare: Prepare | None = None,
        fresh: Mapping[str, PackedList] = {},
        force: bool = False,
    ) -> Pointer:
        # Entries are written even when unchanged, so that loading again mends a corrupt copy.
        entries = {(_LISTS, digest): one.stored() for digest, one in fresh.items()}
        prepared: set[str] = set()
        for _ in attempts():
            stored = self._store.get(*POINTER)
            try:
                before = _decoded(stored)
                kept = before.digests()
            except CorruptError:
                if not force:
                    raise
                before, kept = Pointer.empty(), {key for key, _ in self._store.items(_LISTS)}
            after = change(before)
            if prepare and after.lists and after.version not in (before.version, *prepared):
                self._prepare(after, entries, prepare)
                prepared.add(after.version)
                continue  # That took long, so start from the pointer as it is now.
            retention, needed, let_go = retain(self._store, before, after)
            writes: dict[Slot, bytes | None] = {
                **retention,
                **self._expired(before, after),
                **{(_LISTS, digest): None for digest in (kept | let_go) - needed - after.digests()},
                **entries,
                POINTER: seal(after.model_dump_json().encode()),
            }
            if self._store.write(writes, expected={POINTER: stored}):
                return after
        raise StoreUnavailableError("other loaders keep changing the watchlist; try again")

    def _prepare(self, release: Release, fresh: Mapping[Slot, bytes], prepare: Prepare) -> None:
        try:
            snapshot = self._snapshot(release, fresh)
        except CorruptError:
            return  # Two corrupt lists must be mendable one at a time.
        prepare(snapshot)

    def _expired(self, before: Pointer, after: Pointer) -> Mapping[Slot, None]:
        if after.activation == before.activation:
            return {}
        wanted, retired = _sources([after, before]), _sources(before.history)
        return expired_caches(self._store, wanted=wanted, retired=retired)


def _sources(releases: Iterable[Release]) -> set[str]:
    return {version_of(lists) for release in releases for lists in in_segments(release.lists)}


def _decoded(stored: bytes | None) -> Pointer:
    if stored is None:
        return Pointer.empty()
    try:
        return Pointer.model_validate_json(unseal(stored, "the watchlist's pointer"))
    except CorruptError as error:
        raise CorruptError(f"{error}; load every list again with --force") from None
