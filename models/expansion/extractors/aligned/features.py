"""What the ranker sees of a candidate long form."""

import math

import numpy as np

from ....jit.compiling import compiled, inlined, inner
from .boundaries import MAX_WORDS
from .edges import opens_turned
from .letters import Scores, align, letters_of, turned, workspace
from .proposals import ANCHOR, FREEDOM, LIMIT, RANKED, SHORT_END, SHORT_START
from .weights import Weights
from .words import (
    ACRONYM,
    ARTICLE,
    BRACKET,
    COMMA,
    COMMON,
    CONJUNCTION,
    CONNECTOR,
    DEPTH,
    DIGIT,
    END,
    FLAT,
    GAP,
    GENERIC,
    HYPHEN,
    KIND,
    PAUSE,
    PIECE,
    PLURAL,
    SHAPE,
    SMALL_WORD,
    SPACE,
    START,
    TITLED,
    UNSIGNED,
    Ints,
    word_from,
)


class Features:
    """Compiled code fills a record with these fields. A yes is 1."""

    candidate: float
    rule_score: float
    rule_score_below_zero: float
    score_for_a_letter: float
    behind_the_best: float
    is_the_best: float
    inside_the_bracket: float
    no_space_before_the_bracket: float
    leaves_words_off: float
    fills_the_bracket: float
    shares_the_bracket: float
    opening_recurs: float
    longer_opening_recurs: float
    # The letters.
    suffix_first: float
    log_letters: float
    one_letter: float
    has_a_digit: float
    log_characters_for_a_letter: float
    first_letter_missing: float
    first_letter_opens_it: float
    same_first_letter: float
    last_word_unused: float
    letters_among_initials: float
    just_the_initials: float
    letters_anywhere: float
    all_letters_somewhere: float
    # The words.
    log_words: float
    opens_with_an_acronym: float
    opens_with_a_hyphenated_word: float
    splits_a_hyphenated_word: float
    splits_a_name: float
    clean_start: float
    long_last_word: float
    holds_a_comma: float
    holds_a_bracket: float
    holds_a_conjunction: float
    holds_a_common_word: float
    connectors: float


FEATURES = tuple(Features.__annotations__)
ENDINGS = ("word before", "first word", "last word")
"""The last two letters of these words hint at their part of speech."""
LETTERS = "#abcdefghijklmnopqrstuvwxyz"
"""The first stands for any other character, or none."""

_SIZE, _ALPHABET = len(FEATURES), len(LETTERS)
_RECORD = np.dtype([(name, "f8") for name in FEATURES])
_HOPELESS, _FAR_BEHIND = -9.0, 5.5
_LONG_WORD = 9
_NEARBY_WORDS = 250


@compiled
def describe(
    characters: Ints, words: Ints, proposals: Ints, priors: Scores, spans: Scores, w: Weights
) -> tuple[Scores, Ints]:
    """Return the features and endings of each span of `shortlist`; zeros for one left to rules."""
    features = np.zeros((len(spans), spans.shape[1], _SIZE))
    records = features.view(_RECORD)
    endings = np.zeros((len(spans), spans.shape[1], len(ENDINGS)), dtype=np.int32)
    scores = np.empty(MAX_WORDS)
    for row in range(len(spans)):
        proposal, top = proposals[row], spans[row, 0, 0]
        if not proposal[FREEDOM] & RANKED or _is_name(words, spans[row, 0]):
            continue
        letters = letters_of(characters, proposal[SHORT_START], proposal[SHORT_END])
        size = len(letters) - (len(letters) > 0 and letters[-1, SHAPE] == PLURAL)
        letters, (best, trail) = letters[:size], workspace(size)
        other = turned(characters, proposal[SHORT_START], proposal[SHORT_END])
        for place in range(spans.shape[1]):
            score, f = spans[row, place, 0], records[row, place, 0]
            if score + priors[row] < _HOPELESS or top - score > _FAR_BEHIND:
                break
            start, end = int(spans[row, place, 1]), int(spans[row, place, 2])
            first, stop = word_from(words, start), word_from(words, end)
            f.candidate, f.rule_score = 1, score + priors[row]
            f.rule_score_below_zero, f.score_for_a_letter = min(f.rule_score, 0), score / size
            f.behind_the_best, f.is_the_best = top - score, place == 0
            _of_bracket(f, characters, words, proposal, stop, end)
            said = letters
            if not f.inside_the_bracket and opens_turned(characters, words, first, other):
                align(characters, words, first, stop, letters, False, w, scores, best, trail)
                to_beat = scores[stop - 1 - first] - w.turned
                align(characters, words, first, stop, other, False, w, scores, best, trail)
                if scores[stop - 1 - first] > to_beat:
                    said, f.suffix_first = other, 1
            trail.fill(-1)
            align(characters, words, first, stop, said, False, w, scores, best, trail)
            _of_letters(f, characters, words[first:stop], said, trail[0, size])
            _of_words(f, characters, words, first, stop)
            if not words[first, GAP] & PAUSE:
                endings[row, place, 0] = _ending(characters, words, first - 1)
            endings[row, place, 1] = _ending(characters, words, first)
            endings[row, place, 2] = _ending(characters, words, stop - 1)
    return features, endings


@inner
def _of_bracket(
    f: Features, characters: Ints, words: Ints, proposal: Ints, stop: int, end: int
) -> None:
    if proposal[LIMIT] < proposal[ANCHOR]:
        after = proposal[SHORT_END]
        f.no_space_before_the_bracket = proposal[ANCHOR] + 1 == proposal[SHORT_START]
        f.leaves_words_off = end < proposal[ANCHOR] and not words[stop, KIND] & GENERIC
        f.shares_the_bracket = characters[after, DEPTH] > characters[proposal[ANCHOR] - 1, DEPTH]
    else:
        f.inside_the_bracket, f.fills_the_bracket = 1, words[stop, START] >= proposal[LIMIT]


@inner
def _recurs(characters: Ints, words: Ints, first: int, count: int) -> bool:
    """Say whether a run of words is written again nearby."""
    start = words[first, START]
    size = words[first + count - 1, END] - start
    letter = characters[start, FLAT]
    for word in range(
        max(0, first - _NEARBY_WORDS), min(len(words) - count, first + _NEARBY_WORDS)
    ):
        other, same = words[word & UNSIGNED, START] & UNSIGNED, 0
        # One test that seldom holds is quicker than two that often do.
        unlike = (words[(word + count - 1) & UNSIGNED, END] - other - size) >> 1
        if not unlike | (characters[other, FLAT] ^ letter) and word != first:
            while same < size and characters[other + same, FLAT] == characters[start + same, FLAT]:
                same += 1
            if same == size:
                return True
    return False


@inner
def _of_letters(f: Features, characters: Ints, run: Ints, letters: Ints, places: Ints) -> None:
    size, start, end = len(letters), run[0, START], run[-1, END]
    initials = anywhere = 0
    f.last_word_unused = 1
    for index in range(size):
        letter, opening = letters[index, FLAT], 0
        earlier = _count(letters[:index], FLAT, letter, -1)
        for word in range(len(run)):
            opening += characters[run[word, START], FLAT] == letter
        initials += opening > earlier
        anywhere += _count(characters[start:end], FLAT, letter, -1) > earlier
        if places[index] >= run[-1, START]:
            f.last_word_unused = 0
    f.log_letters, f.one_letter = math.log(size), size == 1
    f.has_a_digit = _count(letters, SHAPE, DIGIT, -1) > 0
    f.log_characters_for_a_letter = math.log((end - start) / size)
    f.first_letter_missing, f.first_letter_opens_it = places[0] < 0, places[0] == start
    f.same_first_letter = characters[start, FLAT] == letters[0, FLAT]
    f.letters_among_initials = initials / size
    f.just_the_initials = initials == size == _count(run, KIND, 0, SMALL_WORD)
    f.letters_anywhere, f.all_letters_somewhere = anywhere / size, anywhere == size


@inner
def _of_words(f: Features, characters: Ints, words: Ints, first: int, stop: int) -> None:
    run, kind, gap = words[first:stop], words[first, KIND], words[first, GAP]
    before = 0 if gap & PAUSE else words[first - 1, KIND]
    f.log_words = math.log(len(run))
    f.opens_with_an_acronym = kind & ACRONYM > 0
    f.opens_with_a_hyphenated_word = words[first + 1, GAP] == HYPHEN
    f.splits_a_hyphenated_word, f.splits_a_name = gap == HYPHEN, kind & before & TITLED > 0
    f.clean_start = gap & PAUSE > 0 or before & (SMALL_WORD | COMMON) > 0
    f.opening_recurs = _recurs(characters, words, first, min(2, stop - first))
    f.longer_opening_recurs = not f.clean_start and _recurs(characters, words, first - 1, 2)
    f.long_last_word = run[-1, END] - run[-1, START] >= _LONG_WORD
    f.holds_a_comma = _count(run[1:], GAP, COMMA, COMMA) > 0
    f.holds_a_bracket = _count(run[1:], GAP, BRACKET | SPACE, BRACKET | SPACE) > 0
    f.holds_a_conjunction = _count(run, KIND, CONJUNCTION, CONJUNCTION) > 0
    f.holds_a_common_word = _count(run, KIND, COMMON, COMMON) > 0
    f.connectors = len(run) - _count(run, KIND, 0, CONNECTOR | ARTICLE)


@inner
def _is_name(words: Ints, span: Scores) -> bool:
    """The abstracts that taught the ranker name few bodies, so those are left to the rules."""
    run = words[word_from(words, int(span[1])) : word_from(words, int(span[2]))]
    return _count(run, KIND, TITLED, TITLED | ACRONYM | PIECE) > 1


@inlined
def _count(rows: Ints, column: int, value: int, bits: int) -> int:
    """Count the rows in which these bits of a column have a value."""
    count = 0
    for row in range(len(rows)):
        count += rows[row, column] & bits == value
    return count


@inlined
def _ending(characters: Ints, words: Ints, word: int) -> int:
    code = 0
    for at in range(max(words[word, START], words[word, END] - 2), words[word, END]):
        letter = characters[at, FLAT] - ord("A") + 1
        code = code * _ALPHABET + (letter if 0 < letter < _ALPHABET else 0)
    return code
