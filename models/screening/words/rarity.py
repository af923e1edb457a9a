"""How much a word tells about who is meant, given how many listed parties have it."""

import struct
from collections.abc import Sequence

import numpy as np

from ...jit.pieces import pieces
from ..parsing.layout import CORE, NAME, WORD, Floats, Ints, ListedTable, NameTable, Records
from ..parsing.names import Name, Word
from ..parsing.weights import RARITY

_pack_name = struct.Struct("<iiqq").pack


def count_stems(table: ListedTable, names: Ints) -> Records:
    """Return each stem beside the number of these names that have it."""
    rows = table.names.take(names)
    words = pieces(table.words, rows["start"], rows["start"] + rows["size"])
    stems = table.vocabulary["stem"][words].astype(np.int64)
    pairs = np.sort(stems << 32 | np.repeat(names, rows["size"]))
    distinct = pairs[np.diff(pairs, prepend=-1) != 0]
    return np.column_stack(np.unique(distinct >> 32, return_counts=True))


class Rarity:
    """The weights of words, from the `count_stems` of all primary names. Counts may be negative.

    Aliases do not count, so that adding one to an entry changes no score.
    """

    def __init__(self, counted: Sequence[Records], entries: int) -> None:
        # The last stem stands for all that are not listed.
        stems, counts = np.concatenate([*counted, [(2**31, 1)]]).T
        self._stems, rows = np.unique(stems, return_inverse=True)
        counts = np.bincount(rows, counts)
        weights = np.log(max(entries, RARITY.least_list_size) / (counts + 1))
        self._weights = np.where(counts, np.maximum(weights, RARITY.commonest), np.inf)

    def weights(self, words: Records) -> Floats:
        """Return the words' weights, lowered for the core words that the lists have often."""
        rows = self._stems.searchsorted(stems := words["stem"])
        listed = (self._stems[rows] == stems) & (words["role"] == CORE)
        lowered = np.minimum(words["weight"], np.where(listed, self._weights[rows], np.inf))
        return lowered.astype(np.float32)

    def weigh(self, table: NameTable) -> NameTable:
        """Give a table's words their weights, in place."""
        table.words["weight"] = self.weights(table.words)
        return table


def lay_out(names: Sequence[Name]) -> NameTable:
    """Lay names out without regard to any list, which is enough to pair their words."""
    words: list[Word] = []
    rows: list[bytes] = []
    for name in names:
        rows.append(_pack_name(len(words), len(name.words), name.family, 1 + len(name.spellings)))
        words += name.words
        for spelling in name.spellings:
            words += spelling
    packed = bytearray().join([word.packed for word in words])
    return NameTable(np.frombuffer(bytearray().join(rows), NAME), np.frombuffer(packed, WORD))
