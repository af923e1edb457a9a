"""Render an organisation's name in English: translate what the lexicon has, and spell the rest."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from msgspec.structs import replace

from ..text.memo import Memo
from ..text.words import Token
from .han import han_spellings
from .korean import is_hangul, korean_spellings
from .letter_names import spelled_out
from .lexicon import lexicon, with_english_endings
from .pieces import Piece, Run, romanised, runs_of, spelled, word_spellings
from .scripts import LATIN, UNSPACED, plain_letters, script_of
from .transliteration import Spellings, ranked

_NEXT_GLOSS = 0.5
_UNTRANSLATED = 1.0
_JAPANESE_SIGNS = ("会社", "法人", "病院", "県")


_IS_FOREIGN = Memo(lambda word: bool(lexicon().glosses(word)))


def _has_foreign_word(tokens: Sequence[Token], legal: Sequence[Token]) -> bool:
    return True in [_IS_FOREIGN[token[0]] for token in tokens if token not in legal]


def organization_pieces(
    text: str, tokens: Sequence[Token], legal: Sequence[Token]
) -> list[Piece] | None:
    """Return nothing if the name is English already. The `legal` tokens stay as they are."""
    script = script_of(text)
    if script == LATIN and not _has_foreign_word(tokens, legal):
        return None
    kept = {start: word for word, start, _ in legal if script not in UNSPACED}
    japanese = script == "kana" or any(sign in text for sign in _JAPANESE_SIGNS)
    pieces = [Piece(start, end, {kept[start]: 0}) for _, start, end in legal if start in kept]
    taken = {at for piece in pieces for at in range(piece.start, piece.end)}
    runs = [run for run in runs_of(text, tokens) if run.offsets[0] not in taken]
    for is_unspaced, group in groupby(runs, lambda run: run.script in UNSPACED):
        if is_unspaced:
            pieces += [piece for run in group for piece in _unspaced(run, japanese)]
        else:
            pieces += _spaced(list(group))
    return sorted(pieces, key=lambda piece: piece.start)


def _spaced(runs: Sequence[Run]) -> Iterator[Piece]:
    for first, stop, glosses in lexicon().among_words([run.letters for run in runs]):
        run = runs[first]
        if glosses:
            span = run.offsets[0], runs[stop - 1].offsets[-1]
            own = (
                {romanised(run.letters): 0.0} if run.script == LATIN else spelled(run)[-1].spellings
            )
            yield from _translated(span, glosses, own)
        elif run.script == LATIN:
            yield Piece(*run.span(), _latin_spellings(run.letters))
        else:
            *article, piece = spelled(run)
            guesses = spelled_out(run.letters)
            if run.script == "cyrillic":
                guesses += with_english_endings(romanised(run.letters))
            yield from (*article, replace(piece, spellings=_with(piece.spellings, guesses)))


@lru_cache(maxsize=16_384)
def _latin_spellings(word: str) -> Spellings:
    return _with(word_spellings(word), spelled_out(word) + with_english_endings(romanised(word)))


def _with(spellings: Spellings, guesses: Sequence[str]) -> Spellings:
    return ranked([*spellings.items(), *((one, _NEXT_GLOSS) for one in guesses)])


def _unspaced(run: Run, japanese: bool) -> Iterator[Piece]:
    plain = "".join([(plain_letters(letter, run.script) or letter)[0] for letter in run.letters])
    for first, stop, glosses in lexicon().among_letters(plain):
        if glosses:
            own = _spellings(run.letters[first:stop], run.script, japanese)
            yield from _translated(run.span(first, stop), glosses, own)
            continue
        # Places and brands mostly have two characters each, and words can be joined again.
        starts = range(first, max(stop - 1, first + 1), 2) if run.script == "han" else [first]
        for start, end in zip(starts, [*starts[1:], stop], strict=True):
            own = _spellings(run.letters[start:end], run.script, japanese)
            is_syllabic = run.script == "han" or (run.script == "hangul" and end - start == 2)
            yield Piece(*run.span(start, end), own, is_syllabic)


def _spellings(letters: str, script: str, japanese: bool) -> Spellings:
    if script == "han":
        known = han_spellings(letters, japanese=japanese) if len(letters) <= 3 else {}
        return known or {romanised(letters): 0}
    korean = korean_spellings(letters) if is_hangul(letters) else {}
    return _with(ranked([*korean.items(), *word_spellings(letters).items()]), spelled_out(letters))


def _translated(span: tuple[int, int], glosses: Sequence[str], own: Spellings) -> Iterator[Piece]:
    """The first gloss gives the words. The others, and `own`, are choices for its last."""
    *words, last = glosses[0].split()
    others = [
        "".join([*(word.partition("/")[0] for word in more if word[0] != "("), choice])
        for *more, choices in map(str.split, glosses[1:])
        for choice in choices.strip("()").split("/")
    ]
    for word, more in [*((word, []) for word in words), (last, others)]:
        choices = [*word.strip("()").split("/"), *more]
        costs = [(choice, _NEXT_GLOSS * min(rank, 3)) for rank, choice in enumerate(choices)]
        if word is last:
            costs += [(one, _UNTRANSLATED + cost) for one, cost in [*own.items()][:3]]
        yield Piece(*span, ranked(costs), is_optional=word[0] == "(")
