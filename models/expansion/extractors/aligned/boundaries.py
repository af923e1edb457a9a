"""Given where a long form must start or end, score each choice of its other boundary."""

import numpy as np

from ....jit.compiling import compiled, inner
from .edges import (
    drop_cost,
    is_function_word,
    is_plain_word,
    may_open,
    may_open_name,
    name_score,
    opens_turned,
    start_score,
)
from .letters import Scores, align, letters_of, turned, workspace
from .proposals import (
    ANCHOR,
    FREEDOM,
    LIMIT,
    MAY_BE_NAME,
    MAY_FILL,
    RANKED,
    REACH,
    SHORT_END,
    SHORT_START,
)
from .weights import IMPOSSIBLE, Weights
from .words import (
    COMMON,
    DEPTH,
    END,
    GAP,
    GENERIC,
    HYPHEN,
    KIND,
    PAUSE,
    PIECE,
    SMALL_WORD,
    SPACE,
    START,
    STOP,
    TITLED,
    Ints,
    word_from,
)

CANDIDATES = 6
MAX_WORDS = 24
_TRIMMED_WITHIN = 2.0
_SPARE_WORDS = 3
"""Ordinary words that a long form may have beyond one for each letter."""
_ALWAYS_TRIED = 3
"""Spans of so few words before a bracket are candidates, whatever their letters."""


@compiled
def shortlist(
    characters: Ints, words: Ints, proposals: Ints, compounds: bool, w: Weights
) -> Scores:
    """Return the score, start and end of each proposal's few best spans, the best first."""
    chosen = np.full((len(proposals), CANDIDATES, 3), IMPOSSIBLE)
    scores, (best, trail) = np.empty(MAX_WORDS), workspace(0)
    for row in range(len(proposals)):
        proposal = proposals[row]
        letters = letters_of(characters, proposal[SHORT_START], proposal[SHORT_END])
        if len(letters) and proposal[LIMIT] < proposal[ANCHOR]:
            other = letters[:0]
            if proposal[FREEDOM] & RANKED:
                other = turned(characters, proposal[SHORT_START], proposal[SHORT_END])
            _leftwards(
                characters, words, proposal, letters, other, compounds, w, scores, best, trail,
                chosen[row],
            )  # fmt: skip
        elif len(letters):
            _rightwards(
                characters, words, proposal, letters, compounds, w, scores, best, trail, chosen[row]
            )
    return chosen


@inner
def _most_words(proposal: Ints, letters: Ints) -> int:
    """A proposal without freedom needs nearly plain initials, and so few words."""
    return min(MAX_WORDS, 3 * len(letters) + 8 if proposal[FREEDOM] else 2 * len(letters) + 4)


@inner
def offer(chosen: Scores, score: float, start: int, end: int) -> None:
    """Put a span in its place among the best so far."""
    rank = len(chosen)
    while rank > 0 and score > chosen[rank - 1, 0]:
        rank -= 1
        for column in range(3 if rank + 1 < len(chosen) else 0):
            chosen[rank + 1, column] = chosen[rank, column]
    if rank < len(chosen):
        chosen[rank, 0], chosen[rank, 1], chosen[rank, 2] = score, start, end


@inner
def _leftwards(
    characters: Ints, words: Ints, proposal: Ints, letters: Ints, other: Ints, compounds: bool,
    w: Weights, scores: Scores, best: Scores, trail: Ints, chosen: Scores,
) -> None:  # fmt: skip
    anchor = proposal[ANCHOR]
    stop = word_from(words, anchor)
    depth, limit = characters[anchor - 1, DEPTH], max(proposal[LIMIT], anchor - REACH)
    if stop == 0:
        return
    ending = w.small_end if is_function_word(words, stop - 1) else 0.0
    worded, spare = False, len(letters) + _SPARE_WORDS
    for first in range(stop - 1, max(stop - 1 - _most_words(proposal, letters), -1), -1):
        start = words[first, START]
        if start < limit or characters[start, DEPTH] < depth or words[stop - 1, END] > anchor:
            break
        hyphenated = (words[first, GAP] | words[first + 1, GAP]) & HYPHEN
        if characters[start, DEPTH] == depth and not hyphenated:
            spare -= not words[first, KIND] & (SMALL_WORD | TITLED | PIECE)
        if spare < 0:
            break
        named = proposal[FREEDOM] & MAY_BE_NAME > 0 and may_open_name(
            characters, words, first, stop, letters
        )
        worded |= is_plain_word(characters, words, first)
        near = proposal[FREEDOM] & MAY_BE_NAME > 0 and stop - first <= _ALWAYS_TRIED
        turns = opens_turned(characters, words, first, other)
        if (
            worded
            and characters[start, DEPTH] == depth
            and (named or near or turns or may_open(characters, words, first, letters))
        ):
            score, opening = IMPOSSIBLE, start_score(words, first, w)
            if turns:
                align(characters, words, first, stop, other, compounds, w, scores, best, trail)
                score = scores[stop - 1 - first] + w.turned
            align(characters, words, first, stop, letters, compounds, w, scores, best, trail)
            score = max(score, scores[stop - 1 - first])
            if named:
                score = max(score, name_score(characters, words, first, stop, letters, w))
            offer(chosen, score + ending + opening, start, anchor)
            for last in range(max(first, stop - 5), stop - 1):
                trimmed = scores[last - first] + drop_cost(characters, words, last, stop, w)
                if trimmed > score + ending - _TRIMMED_WITHIN:
                    offer(chosen, trimmed + opening, start, words[last, END])
        if words[first, GAP] & STOP and characters[start, DEPTH] <= depth:
            break


@inner
def _rightwards(
    characters: Ints, words: Ints, proposal: Ints, letters: Ints, compounds: bool, w: Weights,
    scores: Scores, best: Scores, trail: Ints, chosen: Scores,
) -> None:  # fmt: skip
    first = stop = word_from(words, proposal[ANCHOR])
    limit = min(proposal[LIMIT], proposal[ANCHOR] + REACH)
    most = MAX_WORDS if proposal[FREEDOM] else _most_words(proposal, letters)
    while stop < len(words) - 1 and stop - first < most and words[stop, END] <= limit:
        if stop > first and words[stop, GAP] & STOP:
            break
        stop += 1
    fills = proposal[FREEDOM] & MAY_FILL
    if stop == first or not (fills or may_open(characters, words, first, letters)):
        return
    align(characters, words, first, stop, letters, compounds, w, scores, best, trail)
    start = words[first, START]
    opening = w.small_start if is_function_word(words, first) else 0.0
    worded = False
    for last in range(first, stop):
        end, gap = words[last, END], words[last + 1, GAP]
        worded |= is_plain_word(characters, words, last)
        if not worded or is_function_word(words, last):
            continue
        # Take in the closing brackets of "Ca(2+)".
        while characters[end - 1, DEPTH] > characters[start, DEPTH] and end < min(
            limit, words[last + 1, START]
        ):
            end += 1
        if characters[end - 1, DEPTH] != characters[start, DEPTH]:
            continue
        score = scores[last - first]
        whole = fills and (words[last + 1, START] >= proposal[LIMIT] or gap & STOP)
        if proposal[FREEDOM] & MAY_BE_NAME and (whole or gap & PAUSE):
            score = max(score, name_score(characters, words, first, last + 1, letters, w))
        if whole:
            score += w.fills_slot
        elif fills and words[last + 1, KIND] & (GENERIC | TITLED) == GENERIC and gap == SPACE:
            score += w.fills_slot + w.drop_label
        elif gap & PAUSE:
            score += w.fills_clause if fills else w.clean_end
        elif gap == HYPHEN:
            score += w.split_hyphen
        elif words[last + 1, KIND] & (SMALL_WORD | COMMON):
            score += w.clean_end / 2
        offer(chosen, score + opening, start, end)
