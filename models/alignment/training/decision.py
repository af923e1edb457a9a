"""Fit the match decision on held-out pairs and chance pairs made from them."""

import random
from collections.abc import Sequence

import numpy as np

from ..calibration import Calibrator, features
from ..chance import ChanceModel
from ..exact import decode_exactly, paths
from ..lattice import likelihood_lattice
from ..model import Scorer
from ..packing import pack
from .loop import Example

_FOREIGN_TRIES = 200


def _is_subsequence(short: str, long: str) -> bool:
    rest = iter(long)
    return all(letter in rest for letter in short)


def random_subsequence(example: Example, chooser: random.Random) -> str | None:
    """Make the paper's kind of negative: 3 to 7 characters in order."""
    letters = [character for character in example.long if character.isalnum()]
    size = min(chooser.randint(3, 7), len(letters))
    short = "".join(letters[k] for k in sorted(chooser.sample(range(len(letters)), size)))
    return None if short == example.short else short


def foreign_acronym(example: Example, shorts: Sequence[str], chooser: random.Random) -> str | None:
    """Find another name's real acronym that happens to be a subsequence."""
    candidates = (chooser.choice(shorts) for _ in range(_FOREIGN_TRIES))
    return next(
        (s for s in candidates if s != example.short and _is_subsequence(s, example.long)), None
    )


def fit_calibrator(
    scorer: Scorer,
    chance: ChanceModel,
    held_out: Sequence[Example],
    shorts: Sequence[str],
    seed: int,
) -> Calibrator:
    """Set each real pair against one chance pair, so that a score of 0.5 means even odds."""
    chooser = random.Random(seed)
    cases: list[tuple[str, int, bool]] = []
    for row, example in enumerate(held_out):
        for foreign in (foreign_acronym(example, shorts, chooser), None):
            cases.append((example.short, row, True))
            if wrong := foreign or random_subsequence(example, chooser):
                cases.append((wrong, row, False))
    longs = [example.long for example in held_out]
    packed = pack([short for short, _, _ in cases])
    rows = np.array([row for _, row, _ in cases], dtype=np.int32)
    decoded = decode_exactly(likelihood_lattice(pack(longs), scorer(longs)), packed, rows)
    described = [
        features(longs[row], path or [], total, chance.log_probability(short))
        for (short, row, _), path, total in zip(
            cases, paths(decoded, packed), decoded.total.tolist(), strict=True
        )
    ]
    return Calibrator.fit(described, [real for _, _, real in cases], seed)
