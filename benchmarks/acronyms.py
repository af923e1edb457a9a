"""What CLSL adds to acronym matches, and what the beam and the rules that propose pairs lose.

python -m benchmarks.acronyms --data FOLDER [--model FOLDER]
"""

# The rules' estimate is no option of the product, so this reaches inside for it.
# pyright: reportPrivateUsage=false

import argparse
import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

from acrostream.engine import Screener
from acrostream.evaluation.screening import Case, names_only, outcome_of, rates
from acrostream.models.screening.acronyms import matcher
from acrostream.models.screening.acronyms.forms import long_text
from acrostream.models.screening.acronyms.likelihood import Likelihood
from acrostream.models.screening.parsing.layout import Records
from acrostream.readers.files import Row, read_json_rows
from acrostream.schemas import CustomerRecord

_KINDS = ("acronym", "long_form", "clean_acronym")
_BUDGET = 0.03
_WIDTHS = (1, 2, 3, 10)


def _cases(file: Path) -> list[Case]:
    rows = [row.fields for row in read_json_rows(file) if isinstance(row, Row)]
    return [Case(CustomerRecord.parse(r), r["kind"], frozenset(r["expected"])) for r in rows]


@contextmanager
def _rules_alone() -> Generator[None]:
    """Score each proposed pair by the likelihood with which the rules proposed it."""
    own = matcher.AcronymMatcher
    pairs, likelihoods = own._pairs, own._likelihoods
    estimates: dict[tuple[str, str], float] = {}

    def noting(
        self: matcher.AcronymMatcher, found: Records, shorts: matcher._Side, longs: matcher._Side
    ) -> Iterator[matcher._Pair]:
        rows: list[tuple[int, int, float, float, float]] = found.tolist()
        for short, long, estimate, _, _ in rows:
            estimates[shorts.short(short)[1].letters, long_text(longs.name(long))] = estimate
        return pairs(self, found, shorts, longs)

    def estimated(
        self: matcher.AcronymMatcher, asked: Sequence[tuple[str, int]], longs: matcher._Side
    ) -> list[Likelihood]:
        keys = [(letters, long_text(longs.name(long))) for letters, long in asked]
        found = zip(keys, likelihoods(self, asked, longs), strict=True)
        return [Likelihood(estimates.get(key, clsl), path) for key, (clsl, path) in found]

    with patch.object(own, "_pairs", noting), patch.object(own, "_likelihoods", estimated):
        yield


def _accuracy(label: str, screener: Screener, cases: Sequence[Case]) -> None:
    full = [case for case in cases if case.kind in _KINDS]
    bare = [names_only(case) for case in full if case.kind != "long_form"]
    with_fields, by_name = (
        list(map(outcome_of, some, screener.screen(case.record for case in some)))
        for some in (full, bare)
    )
    clean = sorted((one.score for one in by_name if not one.case.expected), reverse=True)
    line = math.nextafter(clean[int(_BUDGET * len(clean))], math.inf)
    [default], [at_budget] = rates(with_fields, [0.7]), rates(by_name, [line])
    shares = ", ".join(f"{k} {v:.1%}" for k, v in (default.recall | default.alert_rate).items())
    print(f"{label}: {shares}; by name alone {at_budget.recall['acronym']:.1%} at {line:.3f}")


def _alerts(screener: Screener, cases: Sequence[Case]) -> list[dict[str, object]]:
    return [
        {one.entity_id: one.evidence.alignments for one in event.matches}
        for event in screener.screen(case.record for case in cases)
    ]


def _loss(label: str, exact: list[dict[str, object]], found: list[dict[str, object]]) -> None:
    both = list(zip(exact, found, strict=True))
    lost = sum(len(theirs.keys() - ours.keys()) for theirs, ours in both)
    moved = sum(any(ours.get(key, one) != one for key, one in was.items()) for was, ours in both)
    print(f"{label}: {lost} of {sum(map(len, exact))} alerts lost; {moved} records' letters differ")


def main() -> None:
    """Measure the shipped model and its decoders, or else only the model that is named."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.acronyms", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The benchmark folder.")
    parser.add_argument("--model", type=Path, help="A folder from `train clsl`.")
    options = parser.parse_args()
    cases = _cases(options.data / "screening/queries.dev.jsonl.gz")
    opened = partial(
        Screener.from_files, options.data / "screening/watchlist.jsonl.gz", precompute=False
    )
    screener = opened(model=options.model, min_score=0.69)
    _accuracy(str(options.model or "compact CLSL"), screener, cases)
    if options.model:
        return
    with _rules_alone():
        _accuracy("rules alone", screener, cases)
    reference = opened(decoder="exact")
    exact = _alerts(reference, cases)
    for width in _WIDTHS:
        _loss(f"beam of {width}", exact, _alerts(opened(beam_width=width), cases))
    with patch.object(matcher, "PRUNING", matcher.PRUNING._replace(clsl_gain=math.inf)):
        _loss("the rules' bound", _alerts(reference, cases), exact)


if __name__ == "__main__":
    main()
