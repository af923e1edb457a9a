"""SciDr's extractor (Singh and Kumar, 2021), written from the AcX paper's description."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ....schemas.errors import InputError
from ...alignment.devices import resolve_device
from ..languages import Language
from ..technique import Options
from ..trained.base import Labelled, Run, Trained
from ..trained.saved import Arrays, Saved, prefixed
from .aligned.extractor import Aligned
from .base import Definition, Extractor
from .maddog import MadDog
from .schwartz_hearst import SchwartzHearst
from .tagging.blending import Blender, Opinions, RuleOpinions, crfsuite, fit_blender
from .tagging.pairing import paired
from .tagging.tags import Words, tagged
from .voting import vote

_RULES = (Aligned, SchwartzHearst, MadDog)
_FOLDS = 3
_PARTS_FOR_ONE_FOLD = 4


class SciDrIn(Trained, Extractor):
    """Several taggers, each blended with the rules by a CRF, and a hard vote among them."""

    name = "scidr-in"

    @classmethod
    def train(cls, texts: Sequence[Labelled], run: Run, options: Options) -> Saved:
        """Each tagger leaves out one part of the texts, and the CRFs learn from its tags there."""
        crfsuite()  # Fail now rather than after the taggers' training.
        examples, device = tagged(texts, cls.name), resolve_device(options.device)
        folds = run.folds or _FOLDS
        count = folds if folds > 1 else _PARTS_FOR_ONE_FOLD
        if (defining := sum(any(example.tags) for example in examples)) < count:
            raise InputError(
                f"scidr-in needs at least {count} documents that define an acronym, one for each "
                f"part that it holds out, and there are {defining}"
            )
        from .tagging.network import TaggingNetwork

        random.Random(run.seed).shuffle(examples)
        examples.sort(key=lambda example: not any(example.tags))  # Every part gets definitions.
        rules = [rule(options) for rule in _RULES]
        settings: dict[str, Any] = {}
        arrays: Arrays = {}
        held_out: list[list[tuple[Opinions, list[int]]]] = []
        for fold in range(folds):
            seen = [example for at, example in enumerate(examples) if at % count != fold]
            own_run, title = replace(run, seed=run.seed + fold), f"Tagger {fold + 1} of {folds}"
            settings, weights = TaggingNetwork.learn(seen, own_run, device, title)
            arrays |= prefixed(f"tagger{fold}", weights)
            unseen = examples[fold::count]
            ruled = _ruled(rules, [(example.words, example.language) for example in unseen])
            network = TaggingNetwork.restored(settings, weights, device)
            chances = network.chances([example.words for example in unseen])
            opinions = map(Opinions, ruled, chances)
            held_out.append(list(zip(opinions, (e.tags for e in unseen), strict=True)))
        for fold in run.track(range(folds), "Fitting the CRFs", folds):
            # Each leaves out a part too, so that their mistakes differ.
            parts = held_out[:fold] + held_out[fold + 1 :] or held_out
            model = fit_blender(example for part in parts for example in part)
            arrays[f"crf{fold}"] = np.frombuffer(model, dtype=np.uint8)
        return Saved({"encoder": settings, "folds": folds}, arrays)

    def restore(self, saved: Saved) -> None:
        folds, encoder = range(saved.settings["folds"]), saved.settings["encoder"]
        self._blenders = [Blender(saved.arrays[f"crf{fold}"].tobytes()) for fold in folds]
        from .tagging.network import TaggingNetwork

        device = resolve_device(self.options.device)
        self._networks = [
            TaggingNetwork.restored(encoder, saved.part(f"tagger{fold}"), device) for fold in folds
        ]
        self._rules = [rule(self.options) for rule in _RULES]
        self.version = ",".join([self.version, *(rule.version for rule in self._rules)])

    def extract(self, text: str, language: Language) -> list[Definition]:
        return self.extract_batch([(text, language)])[0]

    def extract_batch(self, texts: Sequence[tuple[str, Language]]) -> list[list[Definition]]:
        ruled = _ruled(self._rules, [(Words(text), language) for text, language in texts])
        split = [rules.words for rules in ruled]
        ballots = [
            [
                paired(rules.words, *blender.tag(Opinions(rules, chances), len(chances)))
                for rules, chances in zip(ruled, network.chances(split), strict=True)
            ]
            for network, blender in zip(self._networks, self._blenders, strict=True)
        ]
        return [
            vote(words.text, own, soft=False)
            for words, own in zip(split, zip(*ballots, strict=True), strict=True)
        ]


def _ruled(
    rules: Sequence[Extractor], texts: Sequence[tuple[Words, Language]]
) -> list[RuleOpinions]:
    plain = [(words.text, language) for words, language in texts]
    found = zip(*(rule.extract_batch(plain) for rule in rules), strict=True)
    return [RuleOpinions(*text, own) for text, own in zip(texts, found, strict=True)]
