"""Score expansion events against labelled documents, by the AcX paper's measures."""

from collections.abc import Iterable, Sequence

from ...index.corpora import Material
from ...index.corpora.material import Pair
from ...models.expansion.spellings import same_long
from ...schemas.errors import InputError
from ...schemas.expansions import Expansion, ExpansionEvent

_Named = Pair | Expansion
_Scores = dict[str, float | int]
_CONFIDENCE_BINS = 10


def suited_benchmarks(labelled: Sequence[Material]) -> list[str]:
    """Tell from the labels which benchmarks a file is for, raising InputError if it has none."""
    pairs = [(pair, item.document) for item in labelled for pair in item.pairs or ()]
    if not pairs or any(item.kind != "document" or item.pairs is None for item in labelled):
        raise InputError(
            'every row needs "pairs": [{"short", "long"}], empty where there are none, '
            "and some row must have one"
        )
    if any(pair.in_text is not None for pair, _ in pairs):
        return ["definitions", "undefined", "end-to-end"]
    written = sum(pair.long.lower() in (d.text or d.html or "").lower() for pair, d in pairs)
    return ["definitions" if 2 * written > len(pairs) else "undefined"]


def score(
    benchmark: str, labelled: Sequence[Material], events: Sequence[ExpansionEvent], threshold: float
) -> _Scores:
    """Score events made with no threshold. `undefined` applies none, as in the paper."""
    gold = [item.pairs or [] for item in labelled]
    answers = [[found for found in event.expansions if found.long] for event in events]
    if benchmark == "undefined":
        return _accuracy([[pair for pair in pairs if not pair.in_text] for pairs in gold], answers)
    answers = [[found for found in own if found.confidence >= threshold] for own in answers]
    if benchmark == "definitions":
        gold = [[pair for pair in pairs if pair.in_text is not False] for pairs in gold]
        answers = [[found for found in own if found.source == "text"] for own in answers]
    return _pair_scores(gold, answers)


def _same_short(first: _Named, second: _Named) -> bool:
    return first.short in (second.short, second.short + "s") or first.short + "s" == second.short


def _same_pair(first: _Named, second: _Named) -> bool:
    return _same_short(first, second) and same_long(first.long or "", second.long or "")


def _distinct(pairs: Iterable[_Named]) -> list[_Named]:
    kept: list[_Named] = []
    for pair in pairs:
        if not any(_same_pair(pair, other) for other in kept):
            kept.append(pair)
    return kept


def _ratio(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0.0


def _pair_scores(gold: Sequence[Sequence[Pair]], answers: Sequence[Sequence[Expansion]]) -> _Scores:
    wanted = given = correct = 0
    for pairs, found in zip(gold, answers, strict=True):
        unmatched, offered = _distinct(pairs), _distinct(found)
        wanted, given = wanted + len(unmatched), given + len(offered)
        for answer in offered:
            if match := next((pair for pair in unmatched if _same_pair(pair, answer)), None):
                unmatched.remove(match)
                correct += 1
    return {
        "documents": len(gold),
        "pairs": wanted,
        "precision": _ratio(correct, given),
        "recall": _ratio(correct, wanted),
        "f1": _ratio(2 * correct, given + wanted),
    }


def _accuracy(gold: Sequence[Sequence[Pair]], answers: Sequence[Sequence[Expansion]]) -> _Scores:
    """Judge only the labelled acronyms, since these sets leave the others out."""
    wanted = answered = correct = 0
    gaps = [0.0] * (_CONFIDENCE_BINS + 1)
    for pairs, found in zip(gold, answers, strict=True):
        for pair in _distinct(pairs):
            wanted += 1
            if answer := next((given for given in found if _same_short(pair, given)), None):
                right = _same_pair(pair, answer)
                answered, correct = answered + 1, correct + right
                gaps[int(answer.confidence * _CONFIDENCE_BINS)] += answer.confidence - right
    return {
        "documents": len(gold),
        "pairs": wanted,
        "accuracy": _ratio(correct, wanted),
        "answered": _ratio(answered, wanted),
        "calibration_error": _ratio(sum(map(abs, gaps)), answered),
    }
