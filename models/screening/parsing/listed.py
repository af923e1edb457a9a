"""The names on a list: how they are read, and how they come back from flat arrays."""

from collections.abc import Iterator
from functools import lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ....schemas.entities import Entity
from ...languages.scripts import LATIN, script_of
from .layout import ListedTable, Records
from .names import Name, Word, read_name
from .renderings import renderings
from .weights import RENDERING

_REMEMBERED = 32_768


class ListedName(Struct, frozen=True, gc=False):
    """One reading of one of an entry's names. `name` lacks its tokens and keys."""

    name: Name
    entity: int
    weak: bool
    spans: list[tuple[int, int]]

    def in_full(self) -> Name:
        """Give the name its tokens back, for its evidence."""
        words = zip(self.name.words, self.spans, strict=True)
        return replace(self.name, tokens=[(word.text, *span) for word, span in words])


class _Details(Struct, array_like=True, gc=False):
    """What no compiled loop needs of a name."""

    text: str
    forms: tuple[str, ...]
    script: str
    spans: list[tuple[int, int]]
    weak: bool
    hollow: bool
    has_twin: bool
    is_rendered: bool
    is_syllabic: bool


_encode, _decode = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(_Details).decode


def _readings(text: str, entity: Entity) -> list[Name]:
    """A publisher's own Latin spelling is better than a guess, and costs no time."""
    names = read_name(text, entity.type)
    if names and names[0].script == LATIN:
        as_organization = [name for name in names[:1] if not name.is_person]
        rendered, rows = renderings(as_organization, "organization"), 1
    elif LATIN in map(script_of, (entity.name, *entity.aliases)):
        return names
    else:
        rendered, rows = renderings(names, entity.type), RENDERING.listed_spellings
    return names + [
        replace(name, words=words, spellings=())
        for name in rendered
        for words in (name.words, *name.spellings)[:rows]
    ]


def read_listed(entity: Entity, weak_aliases: bool) -> Iterator[tuple[Name, bool]]:
    """Read every name of an entry, the primary one first, and say which are weak."""
    texts = dict.fromkeys((entity.name, *entity.aliases), False)
    for text in entity.weak_aliases if weak_aliases else ():
        texts.setdefault(text, True)
    return ((name, weak) for text, weak in texts.items() for name in _readings(text, entity))


def pack_details(name: Name, weak: bool) -> bytes:
    """Write what `ListedNames` needs beside a name's row and words."""
    marks = (weak, name.hollow, name.has_twin, name.is_rendered, name.is_syllabic)
    spans = [token[1:] for token in name.tokens]
    return _encode(_Details(name.text, name.forms, name.script, spans, *marks))


class ListedNames:
    """Makes objects of the few names that a search meets. Threads may share it."""

    def __init__(self, table: ListedTable, details: Records, bounds: Records) -> None:
        names, numbers, vocabulary = table.names, table.words.data, table.vocabulary
        packed, ends = details.data, bounds.data

        @lru_cache(_REMEMBERED)
        def word(number: int) -> Word:
            row = vocabulary[number]
            text = row["text"].tobytes()[: row["size"]].decode()
            return Word(text, int(row["role"]), int(row["stem"]), row.tobytes())

        @lru_cache(_REMEMBERED)
        def name(number: int) -> ListedName:
            _, family, start, size, entity, is_person, *_ = names.item(number)
            own = _decode(packed[ends[number] : ends[number + 1]])
            words = list(map(word, numbers[start : start + size]))
            read = Name(
                *(own.text, is_person, words, (), family, own.forms, (), own.hollow, False),
                script=own.script,
                has_twin=own.has_twin,
                is_rendered=own.is_rendered,
                is_syllabic=own.is_syllabic,
            )
            return ListedName(read, entity, own.weak, own.spans)

        self.at = name
