"""Fit the match decision on held-out pairs and chance pairs made from them."""

import random
from collections.abc import Sequence

import numpy as np

from ..calibration import Calibrator, features
from ..chance import ChanceModel
from ..exact import decode_exactly, paths
from ..lattice import likelihood_lattice
from ..model import Scorer
from ..negatives import foreign_acronym, random_subsequence
from ..packing import pack
from ..pairs import Example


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
    for row, (short, long, _) in enumerate(held_out):
        for foreign in (foreign_acronym(short, long, shorts, chooser), None):
            cases.append((short, row, True))
            if wrong := foreign or random_subsequence(short, long, chooser):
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
