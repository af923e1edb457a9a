"""How well a span begins and ends, and how much it looks like a proper name."""

from ....jit.compiling import inlined, inner
from .costs import crossing_cost, is_number_of
from .weights import IMPOSSIBLE, Weights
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
    PLURAL,
    QUOTE,
    SHAPE,
    SMALL_WORD,
    SPACE,
    START,
    STOP,
    SYMBOL,
    TITLED,
    Ints,
)

_MIN_ONE_WORD_NAME = 14


@inlined
def is_function_word(words: Ints, word: int) -> bool:
    """Say whether a word is one that no long form ends with."""
    kind = words[word, KIND]
    return (
        kind & (SMALL_WORD | COMMON) > 0
        and not kind & TITLED
        and not (words[word, GAP] == HYPHEN or words[word + 1, GAP] == HYPHEN)
    )


@inner
def is_plain_word(characters: Ints, words: Ints, word: int) -> bool:
    """A long form needs one of these, or "Sec24p and" would define "Sec23p"."""
    start, end = words[word, START], words[word, END]
    for at in range(start, end):
        if characters[at, SHAPE] == DIGIT and at - start < 6:
            return False
    shortest = 6 if words[word, KIND] & ACRONYM else 3
    return end - start >= shortest and not words[word, KIND] & SMALL_WORD


@inner
def may_open(characters: Ints, words: Ints, word: int, letters: Ints) -> bool:
    """Say whether a word holds the first letter or begins with the second; others only cost."""
    start = words[word, START]
    for at in range(start, words[word, END]):
        if characters[at, FLAT] == letters[0, FLAT]:
            return True
    if words[word + 1, GAP] == HYPHEN or words[word, SYMBOL] == letters[0, FLAT]:
        return True
    if not words[word, KIND] & PIECE and is_number_of(characters, words, word, letters):
        return True
    return len(letters) > 2 and characters[start, FLAT] == letters[1, FLAT]


@inner
def opens_turned(characters: Ints, words: Ints, word: int, letters: Ints) -> bool:
    """Say whether a span opens with the suffix: "intracellular pH", "type 2 NO synthase"."""
    if not len(letters):
        return False
    word += words[word + 1, KIND] & PIECE > 0 and not words[word, KIND] & (SMALL_WORD | PIECE)
    return letters[0, FLAT] in (characters[words[word, START], FLAT], words[word, SYMBOL])


@inner
def may_open_name(characters: Ints, words: Ints, first: int, stop: int, letters: Ints) -> bool:
    """Say whether a span is worth scoring with its letters in any order."""
    if words[first, KIND] & (TITLED | HEAD):
        return True
    for index in range(len(letters) if stop - first <= len(letters) + 1 else 0):
        if letters[index, FLAT] == characters[words[first, START], FLAT]:
            return True
    return False


@inner
def start_score(words: Ints, first: int, w: Weights) -> float:
    """Score a word as the first of a long form, by what it is and what precedes it."""
    kind, gap = words[first, KIND], words[first, GAP]
    score = w.head_start if kind & HEAD and kind & TITLED else 0.0
    if kind & (SMALL_WORD | COMMON) and words[first + 1, GAP] & SPACE:
        named = kind & TITLED and not gap & PAUSE and not kind & ARTICLE
        if not named:
            score += w.small_start + w.article_start * (kind & (ARTICLE | PIECE) == ARTICLE)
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
        return w.split_name
    return score + (w.clean_start / 2 if before & SMALL_WORD else 0.0)


@inner
def drop_cost(characters: Ints, words: Ints, last: int, stop: int, w: Weights) -> float:
    """Return the cost of ending at word `last`, short of the words before `stop`."""
    gap = words[last + 1, GAP]
    if (
        not gap & SPACE
        or gap & BRACKET
        or is_function_word(words, last)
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
def name_score(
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
                used |= 1 << index
                gain = w.name_initial if kind & TITLED else w.name_small_initial
                break
        score += gain
    for index in range(len(letters)):
        if not used >> index & 1 and letters[index, SHAPE] != PLURAL:
            score += w.name_unused_letter * (1 if letters[index, SHAPE] == CAPITAL else 3)
    if stop - first == 1 and words[first, END] - words[first, START] < _MIN_ONE_WORD_NAME:
        return IMPOSSIBLE
    return score + w.name_head * headed
