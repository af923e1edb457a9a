"""A rare family name with the very birth date points to a person, whatever the given name."""

from collections.abc import Sequence

from ....schemas.entities import Entity
from ..parsing.customers import Customer
from ..parsing.layout import CORE
from ..parsing.names import Name
from .birth_dates import is_exact

_PATRONYMICS = ("VICH", "VYCH", "VNA")


def dated_keys(customer: Customer, name: Name) -> list[str]:
    """Pair each birth date with each word, since any may be the family name."""
    dates = filter(is_exact, customer.birth_dates[:4])
    return [f"{date} {word.stem}" for date in dates for word in name.words if word.role == CORE]


def family_words(name: Name) -> list[int]:
    """Return the core words before the comma, or else those that are likely the family name."""
    core = [at for at, word in enumerate(name.words) if word.role == CORE]
    if name.family or len(core) < 3:
        return [at for at in core if name.family >> at & 1] or core[-1:]
    if name.words[core[-1]].text.endswith(_PATRONYMICS):
        return [core[0], core[-1]]
    return [at for at in core[-2:] if not name.words[at].text.endswith(_PATRONYMICS)]


def listed_keys(name: Name, entity: Entity, words: Sequence[int] | None = None) -> list[str]:
    """Key a listed person by birth date and some words, by default all, as `dated_keys` does."""
    if not (entity.birth_dates and name.is_person and len(name.words) > 1):
        return []
    dates = list(filter(is_exact, entity.birth_dates))
    if words is None:
        words = [at for at, word in enumerate(name.words) if word.role == CORE]
    return [f"{date} {name.words[at].stem}" for at in words for date in dates]
