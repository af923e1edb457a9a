"""How much a word tells about who is meant, given how many listed parties have it."""

import struct
from collections.abc import Sequence

import numpy as np

from ..parsing.layout import CORE, NAME, WORD, Floats, ListedTable, NameTable, Records
from ..parsing.names import Name, Word
from ..parsing.weights import RARITY

_pack_name = struct.Struct("<iiqq").pack


def count_stems(table: ListedTable) -> Records:
    """Return each stem beside the number of entries that have it.

    Only primary names count, so that adding an alias to an entry changes no score.
    """
    names, words, vocabulary = table
    owners = np.repeat(np.where(names["is_primary"], np.arange(len(names)), -1), names["size"])
    stems = vocabulary["stem"].astype(np.int64)[words]
    pairs = np.sort((stems << 32 | owners)[owners >= 0])
    distinct = pairs[np.diff(pairs, prepend=-1) != 0]
    return np.column_stack(np.unique(distinct >> 32, return_counts=True))


class Rarity:
    """The weights of words in some segments together, from each one's `count_stems`."""

    def __init__(self, counted: Sequence[Records], entries: int) -> None:
        # The last stem stands for all that are not listed.
        stems, counts = np.concatenate([*counted, [(2**31, 1)]]).T
        self._stems, rows = np.unique(stems, return_inverse=True)
        weights = np.log(max(entries, RARITY.least_list_size) / (np.bincount(rows, counts) + 1))
        self._weights = np.maximum(weights, RARITY.commonest)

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
