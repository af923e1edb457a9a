"""Read list files into entities, each under the name of its list."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...schemas.entities import Entity
from ...schemas.errors import InputError
from ..files import Notify
from ..files.source import open_source
from .entries import Entry
from .formats import recognise
from .ofac_csv import companions

_LIST_NAME = re.compile(r"\w[\w .()+&,'-]{0,99}")


def read_list(
    path: str | Path, *, name: str | None = None, notify: Notify | None = None
) -> list[Entity]:
    """Read one list in any known format. If any row cannot be read, InputError names it."""
    return read_lists([path], name=name, notify=notify)


def read_lists(
    paths: Iterable[str | Path], *, name: str | None = None, notify: Notify | None = None
) -> list[Entity]:
    """Read files, or all the files of folders. Those with the same list name make one list."""
    if name is not None:
        check_list_name(name)
    lists: dict[str, dict[str, Entry]] = {}
    for path in _main_files(paths):
        with open_source(path, notify) as source:
            publisher, entries = recognise(source, path)
            list_name = name or publisher or _stem(path)
            if list_name in lists:
                source.notify(f"joined with an earlier file into the list {list_name}")
            known = lists.setdefault(list_name, {})
            empty = True
            for entry in entries:
                empty = False
                if known.setdefault(entry.id, entry) is not entry:
                    known[entry.id].absorb(entry)
            if empty:
                raise source.error("the list is empty: it holds no entries")
    return [entry.entity(key) for key, known in lists.items() for entry in known.values()]


def check_list_name(name: str) -> None:
    """A list's name goes into events, metric labels and addresses."""
    if not _LIST_NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a list: use up to 100 letters, digits, `-` and `_`")


def _main_files(paths: Iterable[str | Path]) -> list[Path]:
    """Leave out OFAC's companion files, which their main file reads."""
    files: list[Path] = []
    for path in map(Path, paths):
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
