"""Training pairs and their weak labels."""

from collections.abc import Sequence

from ...text.folding import fold
from ..aligner import Aligner
from ..letters import letters_of
from ..pairs import Example, Pair


def label(pairs: Sequence[Pair], aligner: Aligner) -> list[Pair]:
    """Give each pair the positions that a baseline method finds, if any."""
    found = aligner.align([(pair.short, pair.long) for pair in pairs])
    return [pair._replace(positions=a.positions) for pair, a in zip(pairs, found, strict=True)]


def to_example(pair: Pair) -> Example | None:
    """Fold a labelled pair; None unless its positions rise and spell the short form."""
    letters, long = letters_of(pair.short), fold(pair.long)
    if pair.positions is None or len(pair.positions) != letters.size:
        return None
    path: list[int] = []
    for letter, slot in zip(letters.text, letters.slots, strict=True):
        offset = long.text.find(letter, path[-1] + 1 if path else 0)
        while offset >= 0 and long.origins[offset] != pair.positions[slot]:
            offset = long.text.find(letter, offset + 1)
        if offset < 0:
            return None
        path.append(offset)
    return Example(letters.text, long.text, path)
