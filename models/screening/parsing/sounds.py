"""Which letters of a respelled word are alike, as tables for the compiled loops."""

from itertools import permutations

import numpy as np

from .layout import Floats
from .weights import CONSONANT_FAMILIES, GAP_COSTS, SWAP_COSTS, WORDS

# Columns of the cost table that no letter uses.
GAP, VOWELLESS_GAP, FAMILY = 0, 1, 2

_FAMILY_OF = {
    letter: number for number, family in enumerate(CONSONANT_FAMILIES, start=1) for letter in family
}
_BITS = [1 << _FAMILY_OF[chr(code)] if chr(code) in _FAMILY_OF else 0 for code in range(128)]


def consonant_bits(sound: str) -> int:
    """Return a bit for each family of consonants in a respelled word."""
    bits = 0
    for code in sound.encode():
        bits |= _BITS[code]
    return bits


def cost_table() -> Floats:
    """Tabulate by ASCII code: `[a, b]` swaps two letters, `[a, GAP]` drops one."""
    table = np.ones((128, 128), np.float32)
    for letters, cost in SWAP_COSTS.items():
        for one, other in permutations(letters.encode(), 2):
            table[one, other] = min(table[one, other], cost)
    np.fill_diagonal(table, 0)
    for letters, cost in GAP_COSTS.items():
        table[list(letters.encode()), GAP] = cost
    table[:, VOWELLESS_GAP] = table[:, GAP]
    table[list(b"AEIOU"), VOWELLESS_GAP] = WORDS.vowel_in_vowelless_script
    table[:, FAMILY] = [_FAMILY_OF.get(chr(code), 0) for code in range(128)]
    return table
