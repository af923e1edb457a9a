"""From a disambiguator's preference among senses to the probability that each is right.

The constants for documents are calibrated on UAD, and those for dictionaries on Wikipedia.
"""

import math
from collections.abc import Sequence

from .senses import Question, Sense
from .short_forms import singular

_SPELLED_OUT = 8.0
"""How much likelier a sense is when the document has its long form somewhere."""
_OTHER_CASE = 0.3
"""How much less likely it is when its sources write the short form another way: `Mb` for `MB`."""
_UNSEEN_SENSES = 0.25
"""The weight, in documents, of the senses that the index has not met."""
_GLOSSARY = 0.95


def confidences(
    question: Question, preferences: Sequence[float], spelled_out: Sequence[bool]
) -> list[float]:
    """Weigh in what context does not show, and allow for a sense that the index lacks."""
    short, senses = singular(question.short), question.choices.senses
    odds = [
        preference
        # A dictionary lists the obscure beside the famous; its cross-references tell them apart.
        * (sense.count if sense.is_general else 1)
        * (_SPELLED_OUT if spelled else 1)
        * (1 if short in sense.shorts else _OTHER_CASE)
        for sense, preference, spelled in zip(senses, preferences, spelled_out, strict=True)
    ]
    total = sum(odds) or 1.0
    documents = sum(sense.count for sense in senses if "document" in sense.kinds)
    return [
        share / total * _trust(short, sense, spelled, documents)
        for share, sense, spelled in zip(odds, senses, spelled_out, strict=True)
    ]


def _trust(short: str, sense: Sense, spelled: bool, documents: float) -> float:
    """Return the chance that a sense is right, if it is the best of those known."""
    if "glossary" in sense.kinds:
        return _GLOSSARY
    if "document" in sense.kinds:
        return 0.99 * documents / (documents + _UNSEEN_SENSES)
    # A general source knows nothing of this user's documents, and short forms collide.
    letters = min(5, sum(map(str.isalnum, short)))
    if "watchlist" in sense.kinds:
        score = 0.9 * letters - 2.6
    else:
        entries = max(1, len(sense.examples))
        score = 0.3 * letters + 0.9 * math.log(sense.count) + 1.2 * math.log(entries) - 1.85
    return 1 / (1 + math.exp(-(score + 1.0 * spelled - 1.5 * (short not in sense.shorts))))
