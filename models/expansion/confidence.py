"""From a disambiguator's preference among senses to the probability that each is right."""

import math
from collections.abc import Sequence

from .senses import Question, Sense
from .short_forms import singular

P = dict(
    alpha=1.0, spelled=8.0, case=0.3, tau=1.0, b0=-1.6, b1=0.25, b2=0.7, b5=0.7, b3=1.0, b4=1.5
)


def confidences(
    question: Question, preferences: Sequence[float], spelled: Sequence[bool]
) -> list[float]:
    short, senses = singular(question.short), question.choices.senses
    odds = [
        preference
        * (sense.count ** P["alpha"] if "dictionary" in sense.kinds else 1)
        * (P["spelled"] if seen else 1)
        * (1 if short in sense.shorts else P["case"])
        for sense, preference, seen in zip(senses, preferences, spelled, strict=True)
    ]
    total = sum(odds) or 1.0
    return [
        o / total * _coverage(short, s, seen)
        for o, s, seen in zip(odds, senses, spelled, strict=True)
    ]


def _coverage(short: str, sense: Sense, seen: bool) -> float:
    if sense.kinds != {"dictionary"}:
        return 0.95
    z = (
        P["b0"]
        + P["b1"] * min(5, sum(map(str.isalnum, short)))
        + P["b2"] * math.log(sense.count)
        + P["b5"] * math.log(max(1, len(sense.examples)))
        + P["b3"] * seen
        - P["b4"] * (short not in sense.shorts)
    )
    return 1 / (1 + math.exp(-z))
