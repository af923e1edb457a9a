"""Further readings of a name: transliterated, translated, or in another romanisation."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from ...languages.organizations import organization_pieces
from ...languages.persons import person_renderings
from ...languages.pieces import Piece
from ...languages.romanisations import other_latin_forms
from ...languages.scripts import LATIN
from ...text.words import Token
from .layout import CORE, LEGAL, LINKING, MOST_SPELLINGS, REPEATED
from .names import PERSON_LINKING, Name, Word, as_organization, as_person, make_word
from .weights import RENDERING

_LIKELY_TITLE = 1.5


def renderings(readings: Sequence[Name], party_type: str | None) -> Iterator[Name]:
    """Render each text among a name's readings once for each type that it may have."""
    done: set[tuple[str, int]] = set()
    for name in readings:
        if name.hollow or len(name.words) > RENDERING.most_words:
            continue
        tokens = sorted(name.tokens, key=lambda token: token[1]) if name.family else name.tokens
        if (place := (name.text, tokens[-1][2])) in done:
            continue
        done.add(place)
        is_either = party_type is None and not name.forms
        if party_type != "person":
            legal = _legal_tokens(name) if name.forms else ()
            if pieces := organization_pieces(name.text, tokens, legal):
                yield _rendered(name, pieces, False, is_either and name.script != LATIN)
        if party_type == "person" or is_either:
            is_latin = name.script == LATIN
            for pieces in (
                other_latin_forms(tokens) if is_latin else person_renderings(name.text, tokens)
            ):
                if pieces:
                    yield _rendered(name, pieces, True, is_either and not is_latin)


def _legal_tokens(name: Name) -> list[Token]:
    return [name.tokens[at] for at, word in enumerate(name.words) if word.role == LEGAL]


def _rendered(source: Name, pieces: Sequence[Piece], is_person: bool, has_twin: bool) -> Name:
    """The likeliest spellings decide each word's role."""
    by_token = {(next(iter(one.spellings)), one.start, one.end): one for one in pieces}
    name = (as_person if is_person else as_organization)(source.text, list(by_token))
    choices = [
        _choices(word, by_token[token], is_person) if token in by_token else [word]
        for word, token in zip(name.words, name.tokens, strict=True)
    ]
    size = min(max(map(len, choices)), MOST_SPELLINGS, RENDERING.most_spellings // len(choices))
    words, *others = (
        [own[row] if row < len(own) else _repeated(own[row % len(own)]) for own in choices]
        for row in range(size)
    )
    if all(word.role != CORE for word in words):
        words = name.words
    return replace(
        source,
        is_person=is_person,
        words=words,
        tokens=name.tokens,
        family=name.family,
        forms=name.forms,
        keys=(),
        hollow=name.hollow,
        has_twin=has_twin,
        is_rendered=True,
        is_syllabic=all(piece.is_syllabic for piece in pieces),
        spellings=others,
    )


def _choices(word: Word, piece: Piece, is_person: bool) -> list[Word]:
    """The first is what a word counts as while the listed name has none of them."""
    if word.role == LEGAL:
        return [word]
    costs = [*piece.spellings.items()][:MOST_SPELLINGS]
    costs[0] = word.text, costs[0][1]
    choices = [_doubted(text, cost, piece.is_syllabic) for text, cost in costs]
    may_be_title = is_person and not piece.is_syllabic
    if (
        piece.is_optional
        or (word.role == LINKING and not piece.is_syllabic)
        or (may_be_title and any(t in PERSON_LINKING and c < _LIKELY_TITLE for t, c in costs))
    ):
        return [_repeated(make_word(word.text, LINKING)), *choices]
    return choices


@lru_cache(maxsize=16_384)
def _doubted(text: str, cost: float, is_syllabic: bool) -> Word:
    word = make_word(text)
    doubt = round(100 * (RENDERING.least_doubt + RENDERING.per_nat * cost))
    return replace(word, packed=word.packed[:-2] + bytes((min(doubt, 50), is_syllabic)))


@lru_cache(maxsize=16_384)
def _repeated(word: Word) -> Word:
    return replace(word, packed=word.packed[:-1] + bytes((word.packed[-1] | REPEATED,)))
