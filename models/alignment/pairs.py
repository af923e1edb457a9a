"""What the aligner accepts and returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...schemas import limits
from ...schemas.errors import InputError

MATCH_SCORE = 0.5


class Pair(NamedTuple):
    """A short and a long form, with offsets into the long form if it is labelled."""

    short: str
    long: str
    positions: Sequence[int | None] | None = None


class Example(NamedTuple):
    """A folded pair and the offsets of its weak label."""

    short: str
    long: str
    path: Sequence[int]


@dataclass(frozen=True, slots=True)
class Alignment:
    """The verdict on one pair.

    `positions` has a code-point offset into the long form for each letter, digit or `&` of the
    short form; None where a loose match has none. A rejected pair may still have positions.
    """

    match: bool
    score: float
    positions: list[int | None] | None
    assumptions: tuple[str, ...] = ()


NO_ALIGNMENT = Alignment(match=False, score=0.0, positions=None)


def check_pair(short: str, long: str) -> None:
    """Refuse a pair that cannot be judged, naming the cause."""
    for name, text, limit in (
        ("short", short, limits.MAX_SHORT_FORM_CHARS),
        ("long", long, limits.MAX_NAME_CHARS),
    ):
        if not text.strip():
            raise InputError(f"the {name} form is empty")
        if len(text) > limit:
            raise InputError(f"the {name} form has {len(text)} characters; the limit is {limit}")
        if not any(character.isalpha() for character in text):
            raise InputError(f"the {name} form has no letters")
        if any("\ud800" <= character <= "\udfff" for character in text):
            raise InputError(f"the {name} form is not valid Unicode text")
