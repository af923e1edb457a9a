"""The question that a disambiguator answers: which of these senses does this text mean?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

SenseKind = Literal["document", "glossary", "dictionary", "watchlist"]


class Example(NamedTuple):
    """A text that uses a sense. `key` names it in the index, and is None if it is not stored."""

    text: str
    key: str | None = None
    long: str = ""
    """The long form that the text spells out, which a text that needs an answer would not."""


@dataclass(frozen=True)
class Sense:
    """One expansion of a short form, with what is known of its use."""

    long: str
    count: float
    """How many documents or entries gave it; an estimate once that passes the examples kept."""
    examples: tuple[Example, ...] = ()
    shorts: frozenset[str] = frozenset()
    """The short form as those sources wrote it, in the singular."""
    kinds: frozenset[SenseKind] = frozenset()

    @property
    def is_general(self) -> bool:
        """Whether only general dictionaries give it, and none of the user's own sources."""
        return all(kind == "dictionary" for kind in self.kinds)


@dataclass(frozen=True, eq=False)
class Choices:
    """The senses of one short form. A change makes a new object, so it can key a weak cache."""

    senses: tuple[Sense, ...]

    @cached_property
    def short(self) -> str:
        """The short form as most of its senses write it."""
        written = Counter(short for sense in self.senses for short in sorted(sense.shorts))
        return max(written, key=lambda short: (written[short], short.isupper()), default="")


class Question(NamedTuple):
    """A short form, the text round it, and two or more senses to choose from."""

    short: str
    context: str
    choices: Choices
    text: str = ""
    mentions: Sequence[tuple[int, int]] = ()
    """Spans of the whole `text`, for the techniques that read every sentence of a long one."""
