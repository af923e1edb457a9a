"""Given where a long form must start or end, score each choice of its other boundary."""

import numpy as np

from ....compiled import compiled, inner
from .letters import IMPOSSIBLE, PLURAL, Scores, align, crossing_cost, letters_of, workspace
from .proposals import ANCHOR, FREEDOM, LIMIT, MAY_BE_NAME, MAY_FILL, REACH, SHORT_END, SHORT_START
from .weights import Weights
from .words import (
    ACRONYM,
    ARTICLE,
    BRACKET,
    CAPITAL,
    COMMON,
    DEPTH,
    DIGIT,
    END,
    FLAT,
    GAP,
    GENERIC,
    HEAD,
    HYPHEN,
    KIND,
    PAUSE,
    PIECE,
    QUOTE,
    SHAPE,
    SMALL_WORD,
    SPACE,
    START,
    STOP,
    SYMBOL,
    TITLED,
    Ints,
    word_from,
)

_MAX_WORDS = 24


@compiled
def choose(characters: Ints, words: Ints, proposals: Ints, compounds: bool, w: Weights) -> Scores:
    """Return score, start and end of the best span of each proposal, and the same of the next best."""
    chosen = np.full((len(proposals), 6), IMPOSSIBLE)
    scores, (best, trail) = np.empty(_MAX_WORDS), workspace(0)
    for row in range(len(proposals)):
        proposal = proposals[row]
        letters = letters_of(characters, proposal[SHORT_START], proposal[SHORT_END])
        if len(letters) and proposal[LIMIT] < proposal[ANCHOR]:
            _leftwards(
                characters, words, proposal, letters, compounds, w, scores, best, trail, chosen[row]
            )
        elif len(letters):
            _rightwards(
                characters, words, proposal, letters, compounds, w, scores, best, trail, chosen[row]
            )
    return chosen


@inner
def _offer(chosen: Scores, score: float, start: int, end: int) -> None:
    if score > chosen[0]:
        chosen[3], chosen[4], chosen[5] = chosen[0], chosen[1], chosen[2]
        chosen[0], chosen[1], chosen[2] = score, start, end
    elif score > chosen[3]:
        chosen[3], chosen[4], chosen[5] = score, start, end


@inner
def _leftwards(
    characters: Ints, words: Ints, proposal: Ints, letters: Ints, compounds: bool, w: Weights,
    scores: Scores, best: Scores, trail: Ints, chosen: Scores,
) -> None:  # fmt: skip
    anchor = proposal[ANCHOR]
    stop = word_from(words, anchor)
    depth, limit = characters[anchor - 1, DEPTH], max(proposal[LIMIT], anchor - REACH)
    if stop == 0:
        return
    ending = w.small_end if _is_function_word(words, stop - 1) else 0.0
    worded = False
    for first in range(stop - 1, max(stop - 1 - min(_MAX_WORDS, 3 * len(letters) + 8), -1), -1):
        start = words[first, START]
        if start < limit or characters[start, DEPTH] < depth or words[stop - 1, END] > anchor:
            break
        titled = proposal[FREEDOM] & MAY_BE_NAME > 0 and _may_open_name(
            characters, words, first, stop, letters
        )
        worded |= _is_plain_word(characters, words, first)
        if (
            worded
            and characters[start, DEPTH] == depth
            and (titled or _may_open(characters, words, first, letters))
        ):
            align(characters, words, first, stop, letters, compounds, w, scores, best, trail)
            score, end = scores[stop - 1 - first], anchor
            if titled:
                score = max(score, _name_score(characters, words, first, stop, letters, w))
            score += ending
            for last in range(max(first, stop - 5), stop - 1):
                trimmed = scores[last - first] + _drop_cost(characters, words, last, stop, w)
                if trimmed > score:
                    score, end = trimmed, words[last, END]
            _offer(chosen, score + _start_score(words, first, w), start, end)
        if words[first, GAP] & STOP and characters[start, DEPTH] <= depth:
            break


@inner
def _drop_cost(characters: Ints, words: Ints, last: int, stop: int, w: Weights) -> float:
    """Return the cost of ending at word `last`, short of the words before `stop`."""
    gap = words[last + 1, GAP]
    if (
        not gap & SPACE
        or gap & BRACKET
        or _is_function_word(words, last)
        or characters[words[last, START], DEPTH] != characters[words[stop - 1, START], DEPTH]
    ):
        return IMPOSSIBLE
    cost = 0.0
    name_ends = gap & QUOTE or (
        words[last, KIND] & (TITLED | ACRONYM | PIECE) == TITLED and not words[last, GAP] & STOP
    )
    for word in range(last + 1, stop):
        kind = words[word, KIND]
        label = not kind & (TITLED | PIECE | SMALL_WORD | COMMON) and (
            kind & GENERIC or (name_ends and not words[last + 1, KIND] & SMALL_WORD)
        )
        cost += w.drop_label if label else w.drop_word
    return cost


@inner
def _is_function_word(words: Ints, word: int) -> bool:
    kind = words[word, KIND]
    return (
        kind & (SMALL_WORD | COMMON) > 0
        and not kind & TITLED
        and not (words[word, GAP] == HYPHEN or words[word + 1, GAP] == HYPHEN)
    )


@inner
def _is_plain_word(characters: Ints, words: Ints, word: int) -> bool:
    """A long form needs one of these, or "Sec24p and" would define "Sec23p"."""
    start, end = words[word, START], words[word, END]
    for at in range(start, end):
        if characters[at, SHAPE] == DIGIT and at - start < 6:
            return False
    shortest = 6 if words[word, KIND] & ACRONYM else 3
    return end - start >= shortest and not words[word, KIND] & SMALL_WORD


@inner
def _may_open(characters: Ints, words: Ints, word: int, letters: Ints) -> bool:
    """Say whether a word holds the first letter or begins with the second; others only cost."""
    start = words[word, START]
    for at in range(start, words[word, END]):
        if characters[at, FLAT] == letters[0, FLAT]:
            return True
    if words[word + 1, GAP] == HYPHEN or words[word, SYMBOL] == letters[0, FLAT]:
        return True
    return len(letters) > 2 and characters[start, FLAT] == letters[1, FLAT]


@inner
def _may_open_name(characters: Ints, words: Ints, first: int, stop: int, letters: Ints) -> bool:
    if words[first, KIND] & (TITLED | HEAD):
        return True
    for index in range(len(letters) if stop - first <= len(letters) + 1 else 0):
        if letters[index, FLAT] == characters[words[first, START], FLAT]:
            return True
    return False


@inner
def _start_score(words: Ints, first: int, w: Weights) -> float:
    kind, gap = words[first, KIND], words[first, GAP]
    score = w.head_start if kind & HEAD and kind & TITLED else 0.0
    if kind & (SMALL_WORD | COMMON) and words[first + 1, GAP] & SPACE:
        named = kind & TITLED and not gap & PAUSE and not kind & ARTICLE
        score += (
            0.0
            if named
            else w.small_start + w.article_start * (kind & ARTICLE > 0 and not kind & PIECE)
        )
    if gap & PAUSE:
        return score + w.clean_start
    before = words[first - 1, KIND]
    if gap == HYPHEN:
        return score + w.split_hyphen
    if before & (ARTICLE | COMMON):
        return score + w.clean_start
    if kind & PIECE and words[first + 1, GAP] == SPACE and not before & SMALL_WORD:
        return score + w.piece_start
    if kind & TITLED and before & TITLED and not before & (SMALL_WORD | ACRONYM):
        return score + w.split_name
    return score + (w.clean_start / 2 if before & SMALL_WORD else 0.0)


@inner
def _name_score(
    characters: Ints, words: Ints, first: int, stop: int, letters: Ints, w: Weights
) -> float:
    """Score a span as a proper name, counting shared initials in any order."""
    score, used, headed, opening = w.name, 0, False, True
    for word in range(first, stop):
        kind, start = words[word, KIND], words[word, START]
        if characters[start, DEPTH] > characters[words[first, START], DEPTH]:
            continue
        score += 2 * crossing_cost(words, word, w) if word > first else 0.0
        if kind & SMALL_WORD:
            opening = False
            continue
        headed |= opening and kind & HEAD > 0
        gain = w.name_unused_word
        if not kind & (TITLED | PIECE):
            gain += w.skip_common if kind & COMMON else w.name_small_letters
        for index in range(len(letters)):
            if letters[index, FLAT] == characters[start, FLAT] and not used >> index & 1:
                used, gain = (
                    used | 1 << index,
                    w.name_initial if kind & TITLED else w.name_small_initial,
                )
                break
        score += gain
    for index in range(len(letters)):
        if not used >> index & 1 and letters[index, SHAPE] != PLURAL:
            score += w.name_unused_letter * (1 if letters[index, SHAPE] == CAPITAL else 3)
    if stop - first == 1 and words[first, END] - words[first, START] < 14:
        return IMPOSSIBLE
    return score + w.name_head * headed


@inner
def _rightwards(
    characters: Ints, words: Ints, proposal: Ints, letters: Ints, compounds: bool, w: Weights,
    scores: Scores, best: Scores, trail: Ints, chosen: Scores,
) -> None:  # fmt: skip
    first = stop = word_from(words, proposal[ANCHOR])
    limit = min(proposal[LIMIT], proposal[ANCHOR] + REACH)
    while stop < len(words) - 1 and stop - first < _MAX_WORDS and words[stop, END] <= limit:
        if stop > first and words[stop, GAP] & STOP:
            break
        stop += 1
    fills = proposal[FREEDOM] & MAY_FILL
    if stop == first or not (fills or _may_open(characters, words, first, letters)):
        return
    align(characters, words, first, stop, letters, compounds, w, scores, best, trail)
    start = words[first, START]
    opening = w.small_start if _is_function_word(words, first) else 0.0
    worded = False
    for last in range(first, stop):
        end, gap = words[last, END], words[last + 1, GAP]
        worded |= _is_plain_word(characters, words, last)
        if not worded or _is_function_word(words, last):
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
            score = max(score, _name_score(characters, words, first, last + 1, letters, w))
        if whole:
            score += w.fills_slot
        elif fills and words[last + 1, KIND] & (GENERIC | TITLED) == GENERIC and gap == SPACE:
            score += w.fills_slot + w.drop_label
        elif gap & PAUSE:
            score += w.fills_slot * 0.8 if fills else w.clean_end
        elif gap == HYPHEN:
            score += w.split_hyphen
        elif words[last + 1, KIND] & (SMALL_WORD | COMMON):
            score += w.clean_end / 2
        _offer(chosen, score + opening, start, end)
