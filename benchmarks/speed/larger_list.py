"""Invent a larger list that is like a real one."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from acrostream.schemas import Entity

_WORD = re.compile(r"[^\W\d_]{2,}")
_COMMON = 20


def enlarged(entities: Sequence[Entity], times: int, seed: int = 0) -> list[Entity]:
    """Copy each entry, keeping its common words and splicing new ones for the rare.

    So common words grow as frequent as they would, and the vocabulary grows too.
    """
    chance = random.Random(seed)
    counts = Counter(
        word
        for entity in entities
        for word in set(_WORD.findall(" ".join((entity.name, *entity.aliases)).upper()))
    )
    rare = sorted(word for word, count in counts.items() if count < _COMMON)

    def copy(entity: Entity, number: int) -> Entity:
        invented: dict[str, str] = {}

        def replace(found: re.Match[str]) -> str:
            word, half = found[0].upper(), len(found[0]) // 2
            if counts[word] >= _COMMON:
                return found[0]
            spliced = chance.choice(rare)[: len(word) - half] + chance.choice(rare)[-half:]
            return invented.setdefault(word, spliced)

        changes = {
            "id": f"{entity.id}-{number}",
            "name": _WORD.sub(replace, entity.name),
            "aliases": tuple(_WORD.sub(replace, name) for name in entity.aliases),
            "weak_aliases": tuple(_WORD.sub(replace, name) for name in entity.weak_aliases),
            "identifiers": tuple(
                one.model_copy(update={"value": f"{one.value}{number}"})
                for one in entity.identifiers
            ),
        }
        return entity.model_copy(update=changes)

    return [*entities, *(copy(entity, n) for n in range(1, times) for entity in entities)]
