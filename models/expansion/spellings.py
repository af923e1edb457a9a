"""The AcX paper's rule for when two spellings are one expansion."""

import re
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

_DASHES = re.compile("[-\u2010-\u2015\u2212]")


@lru_cache(maxsize=16_384)
def _forms(long: str) -> tuple[str, tuple[str, ...]]:
    words = _DASHES.sub(" ", long.lower()).split()
    return " ".join(words), tuple(word[:4] for word in words)


def same_long(first: str, second: str) -> bool:
    """Compare in lower case and without dashes: under 3 edits, or each word starts alike."""
    (first_text, first_stems), (second_text, second_stems) = _forms(first), _forms(second)
    return (
        first_stems == second_stems
        or Levenshtein.distance(first_text, second_text, score_cutoff=2) < 3
    )
