"""A word's letters as 64 bits, which rule most other words out without a look at their text."""

from typing import Any

from ...jit.compiling import inlined, inner
from ...jit.instructions import count_bits
from ..parsing.layout import CORE, Floats
from ..parsing.sounds import FAMILY
from ..parsing.weights import PRUNING

# A bit for each letter, another for its second use, one for each family of consonants, and a flag.
_AGAIN, _FAMILIES, _VOWELLESS = 26, 51, 62
_VOWELS = sum(1 << letter % _AGAIN for letter in b"AEIOU") * (1 + (1 << _AGAIN))
_PER_BIT, _FREE_BITS = PRUNING.cost_per_bit, PRUNING.free_bits


@inner
def letter_bag(word: Any, costs: Floats) -> int:
    """Return the bits of a respelled word."""
    bag = int(word["vowelless"]) << _VOWELLESS
    for at in range(word["sound_size"]):
        letter = word["sound"][at]
        bit, family = 1 << letter % _AGAIN, int(costs[letter, FAMILY])
        bag |= (bag & bit) << _AGAIN | bit | int(family > 0) << _FAMILIES + family
    return bag


@inner
def outline_word(word: Any, weight: float, costs: Floats, outline: Any) -> None:
    """Fill in a `layout.OUTLINE`."""
    outline["bag"], outline["weight"] = letter_bag(word, costs), weight * (word["role"] == CORE)
    outline["size"], outline["sound"] = word["sound_size"], word["sound"][0]
    outline["first"], outline["second"] = word["text"][0], word["text"][1]


@inlined
def joined_bag(one: int, other: int) -> int:
    """Return the bag of two words run together."""
    return one | other | (one & other & (1 << _AGAIN) - 1) << _AGAIN


@inlined
def letters_beyond(one: int, other: int) -> int:
    """Count the letters that only the first word has."""
    return count_bits(one & ~other & (1 << _AGAIN) - 1)


@inlined
def differing_bits(one: int, other: int) -> int:
    """Compare two bags, without their vowels if just one is from a script that has none."""
    differing = one ^ other
    ignored = -(differing >> _VOWELLESS) & (_VOWELS | 1 << _VOWELLESS)
    return count_bits(differing & ~ignored)


@inlined
def likely_edit_cost(one: int, other: int) -> float:
    """Return what turning one word into the other seldom costs less than."""
    return _PER_BIT * max(0, differing_bits(one, other) - _FREE_BITS)


@inlined
def most_differing_bits(edit_cost: float) -> int:
    """Invert `likely_edit_cost`."""
    return int(edit_cost / _PER_BIT + 1e-6) + _FREE_BITS
