"""How likely CLSL finds an acronym's letters, over the ways in which acronyms are made."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...alignment.clsl import Clsl
from ...alignment.decoders.lattice import OUTPUTS, likelihood_lattice
from ...alignment.packing import pack
from ...alignment.styles import INITIALS, SYLLABLES
from ..parsing.layout import Records
from ..parsing.weights import ACRONYMS


class Likelihood(NamedTuple):
    """log P(letters | long form), and the letters' offsets in the likeliest alignment."""

    log_probability: float
    path: list[int]


def _style_shares(clsl: Clsl) -> dict[str, float]:
    if not clsl.model.reads_styles:
        return {"": 1}
    return {INITIALS: 1 - ACRONYMS.syllabic_share, SYLLABLES: ACRONYMS.syllabic_share}


def _in_each_style(clsl: Clsl, longs: Sequence[str]) -> list[str]:
    marks = list(_style_shares(clsl))
    return [mark + long for long in longs for mark in marks]


def read_long_forms(clsl: Clsl, longs: Sequence[str]) -> tuple[Records, list[int]]:
    """Return CLSL's scores of long forms in each style, end to end, and each one's rows."""
    marks, texts = _style_shares(clsl), _in_each_style(clsl, longs)
    logits = clsl.logits(texts) if texts else np.empty((0, OUTPUTS))
    sizes = [len(marks) * len(long) + len("".join(marks)) for long in longs]
    # Rounded as they are stored, so that stored and fresh scores give the same results.
    return logits.astype(np.float16), sizes


def likelihoods(
    clsl: Clsl, shorts: Sequence[str], rows: Sequence[int], longs: Sequence[str], logits: Records
) -> list[Likelihood]:
    """Weigh each short form against its row of `longs`, in one batch of the decoder."""
    shares = _style_shares(clsl)
    marks, styles = list(shares), range(len(shares))
    lattice = likelihood_lattice(pack(_in_each_style(clsl, longs)), logits)
    letters = pack([short for short in shorts for _ in styles])
    styled = np.array([len(styles) * row + style for row in rows for style in styles], np.int32)
    decoded = clsl.decode(lattice, letters, styled, clsl.beam_width)
    totals = decoded.total.reshape(-1, len(styles)) + np.log([*shares.values()])
    summed: list[float] = np.logaddexp.reduce(totals, axis=1).tolist()
    likeliest: list[int] = totals.argmax(axis=1).tolist()
    positions: list[int] = (decoded.positions - len(marks[0])).tolist()
    found: list[Likelihood] = []
    start = 0
    for short, total, style in zip(shorts, summed, likeliest, strict=True):
        first = start + style * len(short)
        found.append(Likelihood(total, positions[first : first + len(short)]))
        start += len(styles) * len(short)
    return found
