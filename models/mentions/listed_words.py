"""The keys under which an entry is filed, so that the words of a text can find it."""

from collections.abc import Iterable, Iterator
from functools import cache

from ...schemas.entities import Entity
from ..text.words import join_dotted, split_words
from .words import bracketed, is_familiar, is_linking, key_of, legal_places

# A key begins with its kind.
SOUND = "sound "
"""What the spellings of one word share."""
PERSONAL = "personal "
"""A word of a person's name."""
SPELLING = "spelling "
"""Any other word, as it is listed."""
WHOLE = "whole "
"""The `joined` sounds of a whole name."""
BRACKETED = "bracketed "
"""Likewise, of an acronym that a name has in brackets."""
OPENING = "opening "
"""The first two words of a person's longer name."""
BRAND = "brand "
"""A name's only unfamiliar word: the NORVALE of Norvale Oil Europe."""


def joined(keys: Iterable[str]) -> str:
    """Return a key that spacing does not change."""
    return "".join(keys).replace("A", "").replace("S", "").replace("H", "")


def with_acronyms(entity: Entity) -> Entity:
    """`Norvale River Bank (NRB)` has two names."""
    shorts = _acronyms(entity)
    return entity.model_copy(update={"aliases": (*entity.aliases, *shorts)}) if shorts else entity


def _acronyms(entity: Entity) -> list[str]:
    names = (entity.name, *entity.aliases)
    shorts = {short for name in names if "(" in name for short in bracketed(name)}
    return sorted(shorts.difference(names, entity.weak_aliases)) if shorts else []


class WordKeys:
    """Reads many entries, and each word only once."""

    def __init__(self) -> None:
        self._key, self._is_familiar = cache(key_of), cache(is_familiar)

    def of(self, entity: Entity) -> Iterator[str]:
        """Yield an entry's keys. Some come more than once."""
        acronyms = _acronyms(entity)
        for name in (entity.name, *entity.aliases, *entity.weak_aliases, *acronyms):
            words = [word for word, _, _ in join_dotted(name, split_words(name))]
            legal = legal_places(words)
            core = [w for at, w in enumerate(words) if not (at in legal or is_linking(w))]
            keys = list(map(self._key, core))
            personal = core if entity.type == "person" else ()
            for word in words:
                yield (PERSONAL if word in personal else SPELLING) + word
            yield from map(SOUND.__add__, keys)
            yield WHOLE + joined(keys)
            if name in acronyms:
                yield BRACKETED + joined(keys)
            if len(keys) < len(words) <= 3:  # ALQAIDA for AL QAIDA
                yield WHOLE + joined([self._key("".join(words))])
            if entity.type != "person":
                if len(own := [word for word in core if not self._is_familiar(word)]) == 1:
                    yield BRAND + own[0]
            elif len(core) > 2 and "," not in name:
                yield f"{OPENING}{core[0]} {core[1]}"
