"""A text as words, and its definitions as one tag for each word."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .....schemas.errors import InputError
from ...languages import Language
from ...passage import Span
from ...short_forms import singular
from ...trained.base import Label, Labelled
from ...vectors import Floats
from ..base import Definition

# A network learns the paper's three kinds of word. Tags also mark where each form starts.
OTHER, SHORT, MORE_SHORT, LONG, MORE_LONG = range(5)
KINDS = (OTHER, SHORT, LONG)
SHAPES = 10

_STEM = 4
_WORD = re.compile(r"[^\W_]+|\S")


class Words:
    """Runs of letters and digits, and single marks, with their offsets."""

    def __init__(self, text: str) -> None:
        found = list(_WORD.finditer(text))
        self.text, self.written = text, [word.group() for word in found]
        self.starts, self.ends = [word.start() for word in found], [word.end() for word in found]

    def __len__(self) -> int:
        return len(self.written)

    def shape(self, number: int) -> int:
        """Say how a word is capitalised, and whether it touches the one before."""
        word = self.written[number]
        if word.isupper():
            case = 1 if len(word) == 1 else 2
        else:
            case = 3 if any(map(str.isupper, word[1:])) else 4 if word[0].isupper() else 0
        return 2 * case + (number > 0 and self.ends[number - 1] == self.starts[number])

    def span(self, words: range) -> Span:
        """Return the offsets of some words."""
        return self.starts[words[0]], self.ends[words[-1]]

    def within(self, span: Span) -> range:
        """Return the words that some offsets touch."""
        return range(bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1]))

    def tags(self, definitions: Iterable[Definition]) -> list[int]:
        """Tag the words of definitions. A short form inside another's long form stays short."""
        tags, found = [OTHER] * len(self), list(definitions)
        for first, spans in ((LONG, [d.long for d in found]), (SHORT, [d.short for d in found])):
            for words in map(self.within, spans):
                for number in words:
                    tags[number] = first if number == words[0] else first + 1
        return tags


def kind_of(tag: int) -> int:
    """Return a tag's place in KINDS."""
    return (tag + 1) // 2


def likeliest(chances: Floats) -> tuple[list[int], list[float]]:
    """Choose each word's tag from its probability of each kind, and say how likely that is."""
    tags = np.array(KINDS)[chances.argmax(axis=1)]
    tags[1:] += (tags[1:] == tags[:-1]) & (tags[1:] != OTHER)
    return tags.tolist(), chances.max(axis=1).tolist()


def runs(tags: Sequence[int], first: int) -> list[range]:
    """Return the words of each SHORT or each LONG form, even if it lacks its opening tag."""
    found: list[range] = []
    for number, tag in enumerate(tags):
        if tag == first + 1 and found and found[-1].stop == number:
            found[-1] = range(found[-1].start, number + 1)
        elif tag in (first, first + 1):
            found.append(range(number, number + 1))
    return found


class Tagged(NamedTuple):
    """A text to train on."""

    words: Words
    language: Language
    tags: list[int]


def tagged(texts: Iterable[Labelled], technique: str) -> list[Tagged]:
    """Find each label in its text, raising InputError if no text holds its labels."""
    examples = [
        Tagged(words, text.language, words.tags(_located(words, text.labels)))
        for text in texts
        # A glossary's description is labelled with its own term alone, whatever it defines.
        if text.kind == "document" and (words := Words(text.text))
    ]
    if not any(any(example.tags) for example in examples):
        raise InputError(
            f"{technique} has nothing to learn from: no text holds both the short and the long "
            "form of one of its pairs"
        )
    return examples


def _same_but_for_ending(written: str, labelled: str) -> bool:
    """A label may have `zone` for the text's `zones`."""
    shorter, longer = sorted((written, labelled.lower()), key=len)
    return shorter == longer or (len(shorter) >= _STEM and longer.startswith(shorter))


def _located(words: Words, labels: Iterable[Label]) -> Iterator[Definition]:
    """Labels have no offsets, so a pair is taken to be defined where its two forms are closest."""
    lowered = [word.lower() for word in words.written]
    places: defaultdict[str, list[int]] = defaultdict(list)
    for number, word in enumerate(lowered):
        places[word[:_STEM]].append(number)

    def find(form: str, among: list[str], same: Callable[[str, str], bool]) -> list[range]:
        parts = _WORD.findall(form)
        starts = places.get(parts[0].lower()[:_STEM], ()) if parts else ()
        spans = (range(at, at + len(parts)) for at in starts if at + len(parts) <= len(among))
        return [s for s in spans if all(map(same, among[s.start : s.stop], parts))]

    for short, long, _ in dict.fromkeys(label for label in labels if label.in_text is not False):
        spellings = {short, singular(short), singular(short) + "s"}
        found = [span for each in spellings for span in find(each, words.written, str.__eq__)]
        shorts = sorted(found, key=lambda span: (span.start, span.stop))
        gaps = [
            (gap, near, span)
            for span in find(long, lowered, _same_but_for_ending)
            for at in [bisect_left(shorts, span.start, key=lambda near: near.start)]
            for near in shorts[max(0, at - 1) : at + 2]
            if (gap := max(near.start - span.stop, span.start - near.stop)) >= 0
        ]
        least = min((gap for gap, _, _ in gaps), default=0)
        for gap, near, span in gaps:
            if gap == least:
                yield Definition(words.span(near), words.span(span))
