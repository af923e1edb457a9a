"""The measures of the paper's tables 4, 5, 6 and 8, on any pairs."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..text.folding import fold
from .aligner import Aligner
from .letters import letters_of
from .negatives import only_alignment, random_subsequence
from .options import BEAM_WIDTH, METHODS
from .pairs import Alignment, Pair

BEAM_WIDTHS = (1, 2, 3, 5, 10, 100)
Row = dict[str, str | float | None]


class Cases(NamedTuple):
    """Pairs by what is known of them."""

    positioned: list[Pair]
    unpositioned: list[Pair]
    random: list[Pair]
    foreign: list[Pair]


def derive_cases(pairs: Sequence[Pair], seed: int = 0) -> Cases:
    """For a file with no labels: pairs that align in one way only, and the paper's negatives."""
    cases, chooser = Cases([], [], [], []), random.Random(seed)
    for pair in pairs:
        letters, long = letters_of(pair.short), fold(pair.long)
        path = only_alignment(letters.text, long.text)
        if path is None:
            cases.unpositioned.append(pair)
            continue
        cases.positioned.append(pair._replace(positions=letters.positions(path, long)))
        if len(cases.positioned) % 5 == 0 and (
            wrong := random_subsequence(letters.text, long.text, chooser)
        ):
            cases.random.append(Pair(wrong, pair.long))
    return cases


def _share(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None


def _align(aligner: Aligner, pairs: Sequence[Pair]) -> list[Alignment]:
    return aligner.align([(pair.short, pair.long) for pair in pairs])


def character_scores(gold: Sequence[Pair], taken: Sequence[Sequence[int | None] | None]) -> Row:
    """Precision, recall and F1 over all characters."""
    right = given = wanted = 0
    for pair, positions in zip(gold, taken, strict=True):
        truth, guess = set(pair.positions or ()) - {None}, set(positions or ()) - {None}
        right, given, wanted = right + len(truth & guess), given + len(guess), wanted + len(truth)
    return {
        "precision": _share(right, given),
        "recall": _share(right, wanted),
        "f1": _share(2 * right, given + wanted),
    }


def exact_match(aligner: Aligner, cases: Cases) -> Row:
    """The paper's EM-All counts positioned pairs and random negatives; the rest stand beside it."""
    positioned, unpositioned, chance, foreign = (_align(aligner, pairs) for pairs in cases)
    exact = sum(
        found.match and found.positions == list(pair.positions or ())
        for pair, found in zip(cases.positioned, positioned, strict=True)
    )
    valid = positioned + unpositioned
    rejected = sum(not found.match for found in chance)
    return {
        "em_all": _share(exact + rejected, len(positioned) + len(chance)),
        "em_positive": _share(exact, len(positioned)),
        "foreign_rejection": _share(sum(not found.match for found in foreign), len(foreign)),
        "recall": _share(sum(found.match for found in valid), len(valid)),
    }


def tables(cases: Cases, models: Mapping[str, Path | None], device: str) -> Iterator[Row]:
    """Yield rows, each naming its table and method. Beam widths are tried on the first model."""
    gold = cases.positioned
    for method in ("shb", "shf", "pda"):
        taken = [found.positions for found in _align(Aligner(method=method), gold)]
        yield {"table": "weak-labels", "method": method, **character_scores(gold, taken)}
    aligners = {name: Aligner(model=model, device=device) for name, model in models.items()}
    for name, aligner in aligners.items():
        likely = aligner.likely_characters([pair.long for pair in gold])
        yield {"table": "sequence-labelling", "method": name, **character_scores(gold, likely)}

    def as_in_paper(name: str, width: int | None) -> Aligner:
        return Aligner(
            model=models[name], device=device, beam_width=width, objective="sum", loose=False
        )

    scored = cases._replace(unpositioned=[], foreign=[])
    for width in (None, *BEAM_WIDTHS):
        figure = exact_match(as_in_paper(next(iter(models)), width), scored)["em_all"]
        yield {
            "table": "beam-width",
            "method": f"K={width}" if width else "exact",
            "em_all": figure,
        }
    rows = {method: Aligner(method=method) for method in METHODS if method != "clsl"}
    for name, aligner in aligners.items():
        rows |= {f"{name}, sum, K={BEAM_WIDTH}": as_in_paper(name, BEAM_WIDTH), name: aligner}
    for name, aligner in rows.items():
        yield {"table": "end-to-end", "method": name, **exact_match(aligner, cases)}
