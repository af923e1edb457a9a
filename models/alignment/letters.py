"""The letters of a short form that must be aligned, and the way back to the original texts."""

from collections.abc import Sequence
from typing import NamedTuple

from ..text.folding import Folded, fold_character, is_significant


class Letters(NamedTuple):
    """Folded letters; `slots[k]` says which of the short form's `size` positions `text[k]` fills.

    A ligature gives several letters for one slot, and a loose reading may leave a slot unfilled.
    """

    text: str
    slots: Sequence[int]
    size: int

    def positions(self, path: Sequence[int], long: Folded) -> list[int | None]:
        """Turn offsets into a folded long form into offsets into the original."""
        found: list[int | None] = [None] * self.size
        for slot, offset in zip(reversed(self.slots), reversed(path), strict=True):
            found[slot] = long.origins[offset]
        return found

    def complete_positions(self, path: Sequence[int], long: Folded) -> list[int]:
        """Like `positions`, for a reading that fills every slot."""
        return [position for position in self.positions(path, long) if position is not None]


def letters_of(short: str) -> Letters:
    """Keep the letters, digits and `&` of a short form."""
    if short.isascii() and short.isalnum():
        return Letters(short.upper(), range(len(short)), len(short))
    pieces = [
        "".join(filter(is_significant, fold_character(character))) or character
        for character in short
        if is_significant(character)
    ]
    slots = [slot for slot, piece in enumerate(pieces) for _ in piece]
    return Letters("".join(pieces), slots, len(pieces))
