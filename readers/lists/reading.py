"""Read list files into entities, each under the name of its list."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...schemas.entities import Entity
from ...schemas.errors import InputError
from ..files import Notify
from ..files.source import open_source
from .entries import DamagedListError, Entry
from .formats import OWN, recognise
from .further_names import add_further_names
from .links import resolve_links
from .ofac_csv import companions
from .plain_entries import PlainEntry, as_entry
from .releases import release_date, with_publisher

_LIST_NAME = re.compile(r"\w[\w .()+&,'-]{0,99}")
_NOTHING_LOADED = ". Nothing was loaded; `watchlist load --force` takes the rest."
_Known = dict[str, Entry | PlainEntry]


class ReadList(NamedTuple):
    """A list's entities, and the publisher's own date for them if its file has one."""

    entities: list[Entity]
    released_on: str | None


def read_list(
    path: str | Path,
    *,
    name: str | None = None,
    notify: Notify | None = None,
    encoding: str | None = None,
) -> list[Entity]:
    """Read one list in any known format. If any row cannot be read, InputError names it."""
    return read_lists([path], name=name, notify=notify, encoding=encoding)


def read_lists(
    paths: Iterable[str | Path],
    *,
    name: str | None = None,
    notify: Notify | None = None,
    encoding: str | None = None,
) -> list[Entity]:
    """Read files, or all the files of folders. Those with the same list name make one list."""
    lists = gather_lists(paths, name=name, notify=notify, encoding=encoding)
    return [entity for read in lists.values() for entity in read.entities]


def gather_lists(
    paths: Iterable[str | Path],
    *,
    name: str | None = None,
    notify: Notify | None = None,
    encoding: str | None = None,
    on_fault: Notify | None = None,
    own_layout: bool = True,
) -> dict[str, ReadList]:
    """Read files into lists by name.

    Given `on_fault`, an empty or damaged list is no error: it hears what was lost, and the rest
    is returned. Without `own_layout`, only publishers' formats are accepted.
    """
    if name is not None:
        check_list_name(name)
    lists: dict[str, _Known] = {}
    dates: dict[str, list[str]] = {}
    for path in _main_files(paths):
        with open_source(path, notify, encoding=encoding) as source:
            found = recognise(source, path)
            if found is OWN and not own_layout:
                raise source.error("it is in no publisher's format; it may be an error message")
            list_name = name or found.list_name or _stem(path)
            if list_name in lists:
                source.notify(f"joined with an earlier file into the list {list_name}")
            known = lists.setdefault(list_name, {})
            entries = found.read(source)
            if found.publisher:
                entries = with_publisher(entries, found.publisher)
            if not _merge(entries, known, on_fault) and not on_fault:
                raise source.error("the list is empty: it holds no entries")
            if day := release_date(source, known.values()):
                dates.setdefault(list_name, []).append(day)
    return {
        key: ReadList(list(_entities(key, known, on_fault)), min(dates.get(key, ()), default=None))
        for key, known in lists.items()
    }


def _merge(entries: Iterable[Entry | PlainEntry], known: _Known, on_fault: Notify | None) -> int:
    count = 0
    try:
        for entry in entries:
            count += 1
            # Rows without an id are not one party; each is refused by its own line.
            key = entry.id or as_entry(entry).where
            if (earlier := known.setdefault(key, entry)) is not entry:
                known[key] = earlier = as_entry(earlier)
                earlier.merge(as_entry(entry))
    except DamagedListError as fault:
        if not on_fault or not count:
            raise InputError(f"{fault}{_NOTHING_LOADED if count else ''}") from None
        on_fault(str(fault))
    return count


def _entities(name: str, known: _Known, on_fault: Notify | None) -> Iterator[Entity]:
    resolve_links(known)
    waiting = [*reversed(known.values())]
    known.clear()
    while waiting:
        entry = waiting.pop()  # A long list is not held twice.
        if isinstance(entry, PlainEntry) and (entity := entry.entity(name)):
            yield entity
            continue
        add_further_names(entry := as_entry(entry))
        try:
            yield entry.entity(name)
        except InputError as fault:
            if not on_fault:
                raise InputError(f"{fault}{_NOTHING_LOADED}") from None
            on_fault(str(fault))


def check_list_name(name: str) -> None:
    """A list's name goes into events, metric labels and addresses."""
    if not _LIST_NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a list: use up to 100 letters, digits, `-` and `_`")


def _main_files(paths: Iterable[str | Path]) -> list[Path]:
    """Leave out OFAC's companion files, which their main file reads."""
    files: list[Path] = []
    for path in map(Path, [paths] if isinstance(paths, str) else paths):
        if not path.is_dir():
            files.append(path)
            continue
        inside = [file for file in path.iterdir() if file.is_file() and file.name[0] not in ".~"]
        if not inside:
            raise InputError(f"{path}: the folder holds no files")
        files += sorted(inside)
    taken = {companion for file in files for companion in companions(file).values()}
    return [file for file in dict.fromkeys(files) if file not in taken]


def _stem(path: Path) -> str:
    if str(path) == "-":
        return "stdin"
    stem = Path(re.sub(r"\.gz$", "", path.name, flags=re.IGNORECASE)).stem
    return re.sub(r"^\W|[^\w .()+&,'-]", "_", stem)[:100]
