"""Listed names that stand whole in a longer field, weighed against their standing there by chance.

The rarer its words, the less a name needs anything to show where it begins and ends.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ....schemas.entities import Entity
from ...languages.lexicon import lexicon
from ...text.legal_forms import LegalForm, find_legal_forms
from ..parsing.keys import KeyTable
from ..parsing.layout import CORE, LEGAL, Ints
from ..parsing.listed import ListedName
from ..parsing.names import Name, Word
from ..parsing.vocabulary import ASIDES, COMMON_NAMES, COMMON_WORDS, STOP_WORDS, TITLES
from ..parsing.weights import CONTAINED
from .matcher import Link, WordMatcher
from .pruning import Queries
from .runs import run_score

_MARK = re.compile(r"[^\w\s.'’-]|\s-|-\s|[\n\t]")
_MORE_NAMES = 3
_VOWELS = frozenset("AEIOUY")
_BETTER = 1e-6
_JOINT = ("AND", "&")
_RunRow = tuple[int, int, int, int, int, int, float, float, float]


class Contained(NamedTuple):
    """`name` is the run of the query's words that is the listed name."""

    query: int
    name: Name
    listed: int
    score: float


class _Run(Struct, frozen=True, gc=False):
    """A stretch of a field whose words are in the order of their writing."""

    field: Name
    first: int
    stop: int
    forms: tuple[str, ...]
    closed: tuple[bool, bool]
    """Whether a legal form begins or ends a name at that side."""


class ContainedNames:
    """Searches the listed names that are distinctive enough. Threads may share it."""

    def __init__(
        self,
        entity: Callable[[int], Entity | None],
        listed: Callable[[int], ListedName],
        keys: KeyTable,
        words: WordMatcher,
    ) -> None:
        self._entity, self._listed, self._keys, self._words = entity, listed, keys, words

    def candidates(self, queries: Queries) -> Ints:
        """Return every query in which `find` could find a name."""
        return self._words.runs(self._keys, queries, np.arange(len(queries.parties)))["query"]

    def find(
        self,
        names: Sequence[Name],
        queries: Queries,
        type_of: Callable[[int], str | None],
        by_words: Mapping[tuple[int, int], float],
    ) -> Iterator[Contained]:
        """Search whole fields.

        A run that is all of its field must beat the score that the pair has `by_words`.
        """
        asked = np.array([at for at, name in enumerate(names) if not name.part], np.int64)
        runs: list[_RunRow] = self._words.runs(self._keys, queries, asked).tolist()
        written: dict[int, tuple[Name, list[LegalForm]]] = {}
        best: dict[tuple[int, int], float] = {}
        for query, first, stop, cores, number, mask, odds, odds_with_form, least in runs:
            field, listed = names[query], self._listed(number)
            if (entity := self._entity(listed.entity)) is None:
                continue
            size, given, kind = mask.bit_count(), type_of(query), entity.type
            least = max(least, best.get((query, number), 0) + _BETTER)
            if size >= cores:
                least = max(least, by_words.get((query, number), 0) + _BETTER)
            if query not in written:
                written[query] = _as_written(field)
            run = _with_legal_forms(*written[query], first, stop)
            if not set(run.forms).isdisjoint(listed.name.forms):
                odds = odds_with_form
            elif size == 1 and kind not in ("organization", None, given):
                odds -= CONTAINED.lone_plain_word
            if run_score(odds) < least:
                continue
            odds -= _for_open_sides(run, listed.name, kind == "person")
            if given == "person" and _is_longer_name(run):
                odds -= CONTAINED.longer_name
            if run_score(odds) < least:
                continue
            kept = slice(run.first, run.stop)
            name = replace(
                field,
                words=run.field.words[kept],
                tokens=run.field.tokens[kept],
                spellings=[words[kept] for words in run.field.spellings],
                family=0,
                forms=run.forms,
                part="party" if cores - size > 1 else "name",
            )
            [links] = self._words.links([name], [number])
            score = run_score(odds - _misfit(name, listed.name, mask, links))
            score -= CONTAINED.rendered * name.is_rendered
            if score >= least:
                best[query, number] = score
                yield Contained(query, name, number, score)


def _as_written(name: Name) -> tuple[Name, list[LegalForm]]:
    """Put a family name back in front of its comma, and find the legal forms."""
    if name.family:
        turn = (name.family & -name.family).bit_length() - 1
        words, tokens = name.words, [*name.tokens[turn:], *name.tokens[:turn]]
        words, *spellings = (row[turn:] + row[:turn] for row in (words, *name.spellings))
        name = replace(name, words=words, tokens=tokens, spellings=spellings)
    return name, find_legal_forms([word for word, _, _ in name.tokens])


def _with_legal_forms(field: Name, forms: Sequence[LegalForm], first: int, stop: int) -> _Run:
    """Take in the legal forms that follow a run or, failing those, the one before it."""
    last = stop
    for form in forms:
        if form.first == last:
            last = form.stop
    before = next((form for form in forms if form.stop == first), None)
    if before and (last == stop or not before.first):
        first = before.first
    labels = tuple(form.label for form in forms if first <= form.first < last)
    return _Run(field, first, last, labels, (before is not None, last > stop))


def _for_open_sides(run: _Run, theirs: Name, is_person: bool) -> float:
    """Return the further weight that a name needs where nothing shows its ends."""
    core = (word.text for word in theirs.words if word.role == CORE)
    is_common = all(text in COMMON_WORDS or text in COMMON_NAMES for text in core)
    if_common = CONTAINED.open_common_person if is_person else CONTAINED.open_common_other
    costs = [0.0, 0.0]
    for side in (0, 1):
        if word := _runs_on_into(run, side, is_person):
            # FOR and OF seldom have the rest of a name before them.
            is_link = word.role != CORE and not side
            costs[side] = if_common[side] if is_common and not is_link else CONTAINED.open_side
    return max(costs) + CONTAINED.second_side * min(costs)


def _runs_on_into(run: _Run, side: int, is_person: bool) -> Word | None:
    """Return the word at the name's side, if it could belong to the name."""
    text, tokens = run.field.text, run.field.tokens
    inner, outer = (run.stop - 1, run.stop) if side else (run.first, run.first - 1)
    if run.closed[side] or not 0 <= outer < len(tokens):
        return None
    left, right = sorted((inner, outer))
    ours, theirs = (text[slice(*tokens[at][1:])] for at in (inner, outer))
    word = run.field.words[outer]
    is_end = (
        _MARK.search(text, tokens[left][2], tokens[right][1])
        or (theirs.islower() and not ours.islower())
        or theirs.isdigit()
        or word.text in ASIDES
        or (is_person and (word.role != CORE or word.text in COMMON_WORDS or word.text in TITLES))
    )
    return None if is_end else word


def _is_cased_alike(name: str, other: str) -> bool:
    """Beside Ruth, `deceased` and `APRN` are no names."""
    return name.islower() or name.isupper() or not (other.islower() or other.isupper())


def _is_longer_name(run: _Run) -> bool:
    """Abdul Sattar Bachani has a few more words than Abdul Sattar, none of them English."""
    text, tokens, words = run.field.text, run.field.tokens, run.field.words
    outside = (*range(run.first), *range(run.stop, len(words)))
    others = [at for at in outside if words[at].role == CORE]
    if not 0 < len(others) <= _MORE_NAMES or run.forms or _MARK.search(text):
        return False
    first = text[slice(*tokens[run.first][1:])]
    english = (ASIDES, COMMON_WORDS, STOP_WORDS, TITLES, lexicon().english)
    return all(
        words[at].text.isalpha()
        and _is_cased_alike(first, text[slice(*tokens[at][1:])])
        and not (text.isascii() and _VOWELS.isdisjoint(words[at].text))
        and not any(words[at].text in own for own in english)
        for at in others
    )


def _misfit(ours: Name, theirs: Name, mask: int, links: list[Link]) -> float:
    """Return the weight to take off for all in which a run is not the name as listed."""
    paired = {at for link in links for at in link.listed}
    if any(mask >> at & 1 and at not in paired for at in range(len(theirs.words))):
        return np.inf
    if mask.bit_count() == 1 and any(link.kind != "same" for link in links):
        return np.inf
    taken = {at for link in links for at in link.query}
    between = "".join(ours.text[a[2] : b[1]] for a, b in pairwise(ours.tokens))
    divided = any(word.text in _JOINT and at not in taken for at, word in enumerate(ours.words))
    if divided and theirs.is_person:
        return np.inf
    divided |= not set(_MARK.findall(between)) <= {*_MARK.findall(theirs.text), ",", '"', "&"}
    order = [link.listed[0] for link in links if theirs.words[link.listed[0]].role != LEGAL]
    reordered = not theirs.is_person and order != sorted(order)
    misspelled = sum(1 - link.alike for link in links)
    return CONTAINED.rearranged * (divided + reordered) + CONTAINED.misspelled * misspelled
