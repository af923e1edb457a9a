"""From proposals to findings: which span each takes, and which of them stand."""

import math
import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from ...languages import Language
from ...passage import Span
from ...short_forms import singular
from .letters import Scores, fit
from .proposals import MUST_BE_NAME, Finding, Proposal
from .ranker import Ranker, rank
from .weights import RECORD
from .words import Ints, Texts

_ANOTHER_ACRONYM = re.compile(r"[A-Z]?[a-z-]{0,9}[A-Z][A-Z0-9]{1,4}s?|[A-Z]{2,}[a-z]{1,2}")
_ASIDE = re.compile(r"(?<=\S)(?:\s+\([^()]+\)|\s*\[[^\[\]]+\])+\Z")
_REDEFINITION = 3.5
"""The score that a second meaning of a short form needs."""
# These turn the rules' scores into log odds. They are fitted on the ranker's train files.
_SCORE_SLOPE, _MARGIN_SLOPE = 0.7, 2.8
_NO_RIVAL = 3.0
_MOST_CONFIDENCE = 0.98


def as_arrays(proposals: Sequence[Proposal]) -> tuple[Ints, Scores]:
    """Return the rows and the priors, as compiled code takes them."""
    table = np.array([*chain.from_iterable(proposals)], dtype=np.float64).reshape(-1, 6)
    return table[:, :5].astype(np.int32), table[:, 5].copy()


def judge(
    texts: Sequence[str],
    arrays: Texts,
    language: Language,
    proposals: Sequence[Sequence[Proposal]],
    ranker: Ranker,
) -> list[list[Finding]]:
    """Give each text's proposals their best long forms, where those are likelier than none."""
    findings: list[list[Finding]] = [[] for _ in texts]
    if flat := [*chain.from_iterable(proposals)]:
        counts = np.array([*map(len, proposals)], dtype=np.int32)
        spans, ranked = rank(*arrays, counts, *as_arrays(flat), language.compounds, RECORD, *ranker)
        rows = np.flatnonzero(spans[:, 0, 0] > 0)
        numbers: list[int] = np.arange(len(texts)).repeat(counts)[rows].tolist()
        likely: list[int] = rows.tolist()
        # One flat list for each proposal: many small ones would keep the garbage collector busy.
        each = spans.reshape(len(flat), -1)[rows].tolist()
        for row, number, candidates in zip(likely, numbers, each, strict=True):
            choose = _by_ranker if ranked[row] else _by_rules
            if found := choose(texts[number], language, flat[row], candidates):
                findings[number].append(found)
    return findings


def _by_ranker(
    text: str, language: Language, proposal: Proposal, candidates: list[float]
) -> Finding | None:
    """Its confidence is its share of the odds, which none at all has a part in."""
    for at in range(0, len(candidates), 3):
        score, start, end = candidates[at : at + 3]
        if score <= 0:
            break
        if pair := reading(text, language, proposal, (int(start), int(end))):
            others = sum([math.exp(other - score) for other in candidates[-3:at:-3]])
            return Finding(score, *pair, _MOST_CONFIDENCE / (1 + math.exp(-score) + others))
    return None


def _by_rules(
    text: str, language: Language, proposal: Proposal, candidates: list[float]
) -> Finding | None:
    """Its confidence is the chance of a definition at all, times that of the right boundary."""
    score, best_start, best_end = candidates[:3]
    pair = reading(text, language, proposal, (int(best_start), int(best_end)))
    if not pair:
        return None
    rival, margin = pair[1], math.inf
    for second, start, end in zip(
        candidates[3::3], candidates[4::3], candidates[5::3], strict=True
    ):
        # Leftwards, the same start with words left off is no other answer to the letters.
        if start != best_start or proposal.limit > proposal.anchor:
            other = (
                reading(text, language, proposal, (int(start), int(end)))
                if score - second < _NO_RIVAL
                else None
            )
            if other and pair[0] == other[0] == proposal[:2]:
                rival, margin = other[1], score - second
            break
    doubt = (1 + math.exp(-_SCORE_SLOPE * score)) * (1 + math.exp(-_MARGIN_SLOPE * margin))
    return Finding(score, *pair, _MOST_CONFIDENCE / doubt, rival=rival, margin=margin)


def reading(
    text: str, language: Language, proposal: Proposal, long: Span
) -> tuple[Span, Span] | None:
    """Return the short and the long form that a candidate gives, if it can be a definition."""
    if text[long[1] - 1] in ")]":
        long = _without_aside(text, language, proposal[:2], long)
    short, written = proposal[:2], text[proposal.short_start : proposal.short_end]
    if " " in written:
        short, long = _without_shared_ending(text, short, long)
        written = text[slice(*short)]
    words = text[long[0] : long[1]]
    if proposal.freedom & MUST_BE_NAME and sum(map(str.isupper, words)) < 2:
        return None
    return (short, long) if _says_more(words, written) else None


def _without_aside(text: str, language: Language, short: Span, long: Span) -> Span:
    """Drop a last bracket that the letters do not need: `Dock Fatigue Scale (see part 4) (DFS)`."""
    aside = _ASIDE.search(text, *long)
    if not aside:
        return long
    written, start, end = text[slice(*short)], long[0], aside.start()
    needed = (
        fit(written, text[slice(*long)], language)[0] > fit(written, text[start:end], language)[0]
    )
    return long if needed else (start, end)


def _without_shared_ending(text: str, short: Span, long: Span) -> tuple[Span, Span]:
    """Read `Rapid Loan Desk in Sweden (RLD in Sweden)` as defining `RLD`.

    One common noun stays, as writers take `MAP kinase` for the short form, and so does a year.
    """
    _, space, rest = text[slice(*short)].partition(" ")
    noun = rest.islower() and " " not in rest
    if (
        len(rest) > 3
        and not (noun or rest.isupper() or rest.isdigit())
        and text.endswith(space + rest, *long)
    ):
        return (short[0], short[1] - len(rest) - 1), (long[0], long[1] - len(rest) - 1)
    return short, long


def _says_more(long: str, short: str) -> bool:
    """Refuse a long form that repeats the short form, or is just another acronym."""
    if len(long) <= len(short) or _ANOTHER_ACRONYM.fullmatch(long):
        return False
    at = long.find(short)
    if at < 0 or len(short) < 2:
        return True
    ending = long[at + len(short) :].removeprefix("s")
    return ending[:1].islower() or long[at - 1 : at].isalpha()


def without_rivals(text: str, findings: list[Finding]) -> list[Finding]:
    """Keep the best reading of each short form and stretch of text, unless both are sure."""
    if len(findings) < 2:
        return findings
    kept: list[Finding] = []
    taken: set[Span | str | int] = set()
    for found in sorted(findings, reverse=True):
        claims = (
            singular(text[slice(*found.short)]),
            found.short if found.wording else found.long[1],
        )
        if found.short not in taken and (found.score > _REDEFINITION or taken.isdisjoint(claims)):
            kept.append(found)
            taken.update((found.short, *claims))
    return kept
