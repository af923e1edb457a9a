"""A conditional random field that makes one tagging of a tagger's and some rules' opinions."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .....schemas.errors import InputError, ModelError
from ...languages import Language
from ...vectors import Floats
from ..base import Definition
from .tags import OTHER, SHORT, Words, likeliest

_WORTH_A_LOOK = 0.05
"""The CRF reads only round words that a rule tags, or that are this likely to be in a form."""
_CONTEXT = 3
_LONGEST_STRETCH = 2_000
_SHORT_FORM_WITHIN = 12
_TRAINING = {"c1": 0.2, "c2": 1.0, "max_iterations": 150, "feature.possible_transitions": True}


def crfsuite() -> Any:
    """Import CRFsuite, or say how to install it."""
    try:
        import pycrfsuite
    except ImportError:
        raise ModelError("scidr-in needs CRFsuite: pip install 'acrostream[crf]'") from None
    return pycrfsuite


class RuleOpinions:
    """What the rules make of one text. The first is the strongest, and its confidence counts."""

    def __init__(
        self, words: Words, language: Language, found: Sequence[Sequence[Definition]]
    ) -> None:
        self.words, self.language = words, language
        self.tags = [words.tags(definitions) for definitions in found]
        self.sureness = {
            number: _level(definition.confidence)
            for definition in found[0]
            for span in (definition.short, definition.long)
            for number in words.within(span)
        }


class Opinions:
    """What the rules and one tagger make of one text."""

    def __init__(self, rules: RuleOpinions, chances: Floats) -> None:
        self._rules, self._chances = rules, chances
        self._tags, self._sureness = likeliest(chances)

    def stretches(self) -> Iterator[tuple[range, list[list[str]]]]:
        """Yield the runs of words that are worth reading, with each word's features."""
        marked = np.any(self._rules.tags, axis=0) | (self._chances[:, OTHER] < 1 - _WORTH_A_LOOK)
        marks = np.flatnonzero(marked)
        for group in np.split(marks, np.flatnonzero(np.diff(marks) > 2 * _CONTEXT) + 1):
            if len(group):
                start = max(0, int(group[0]) - _CONTEXT)
                whole = range(start, min(len(marked), int(group[-1]) + _CONTEXT + 1))
                for at in range(0, len(whole), _LONGEST_STRETCH):
                    stretch = whole[at : at + _LONGEST_STRETCH]
                    yield stretch, self._features(stretch)

    def _features(self, stretch: range) -> list[list[str]]:
        edge = (["edge"], [""])
        own = [edge, *map(self._describe, stretch), edge]
        return [
            [*near, *private, *(f"<{f}" for f in before), *(f">{f}" for f in after)]
            for (before, _), (near, private), (after, _) in zip(own, own[1:], own[2:], strict=False)
        ]

    def _describe(self, number: int) -> tuple[list[str], list[str]]:
        """Return a word's features that its neighbours share, and those that are its alone."""
        rules, tag, level = self._rules, self._tags[number], _level(self._sureness[number])
        word, ruled = rules.words.written[number].lower(), [tags[number] for tags in rules.tags]
        # Only marks and stop words are named: the rest of a corpus's words would not recur.
        common = word in rules.language.stop_words or (word.isascii() and not word.isalnum())
        letters = self._letters_nearby(number)
        initial = "first" if letters[:1] == word[0] else "other" if word[0] in letters else "none"
        shared = [
            f"tagger={tag}",
            *(f"rule{index}={each}" for index, each in enumerate(ruled)),
            f"both={tag}{ruled[0]}",
            f"shape={rules.words.shape(number)}",
            f"word={word if common else ''}",
            f"initial={initial}",
        ]
        private = [
            f"tagger={tag}/{level}",
            f"rule0={ruled[0]}/{rules.sureness.get(number)}",
            f"all={tag}{ruled}",
            f"both={tag}{ruled[0]}/{initial}",
        ]
        return shared, private

    def _letters_nearby(self, number: int) -> str:
        """Return the next word that is taken for a short form, or failing that the last."""
        written, ruled = self._rules.words.written, self._rules.tags[0]
        after = range(number + 1, min(len(written), number + _SHORT_FORM_WITHIN))
        before = range(number - 1, max(-1, number - _SHORT_FORM_WITHIN), -1)
        shorts = (at for at in (*after, *before) if SHORT in (self._tags[at], ruled[at]))
        return next((written[at].lower() for at in shorts), "")


def _level(chance: float) -> int:
    return sum(chance > step for step in (0.5, 0.7, 0.85, 0.95))


def fit_blender(examples: Iterable[tuple[Opinions, Sequence[int]]]) -> bytes:
    """Learn from opinions on texts that the tagger has not seen, and from their right tags."""
    trainer, count = crfsuite().Trainer(params=_TRAINING, verbose=False), 0
    for opinions, tags in examples:
        for stretch, features in opinions.stretches():
            trainer.append(features, [str(tags[number]) for number in stretch])
            count += 1
    if not count:
        raise InputError("scidr-in needs more documents: a part of these gave nothing to blend")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model"
        trainer.train(str(path))
        return path.read_bytes()


class Blender:
    """Tags with what `fit_blender` returned."""

    def __init__(self, model: bytes) -> None:
        # CRFsuite reads these bytes in place, so they must outlive it.
        self._model, self._crf = model, crfsuite().Tagger()
        self._crf.open_inmemory(self._model)

    def tag(self, opinions: Opinions, size: int) -> tuple[list[int], list[float]]:
        """Return the tag of each of `size` words, and how likely it is."""
        tags, chances = [OTHER] * size, [1.0] * size
        for stretch, features in opinions.stretches():
            for at, label in enumerate(self._crf.tag(features)):
                tags[stretch[at]], chances[stretch[at]] = int(label), self._crf.marginal(label, at)
        return tags, chances
