"""Learn the ranker of definitions from the train files, and cross-validate it.

Run `python -m benchmarks.definitions DATA`, where DATA holds `documents/in`.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy.optimize
import scipy.sparse
import typer

from acrostream.evaluation.matching import Item, Matching, same_item
from acrostream.models.expansion import Options
from acrostream.models.expansion.extractors.aligned import judging
from acrostream.models.expansion.extractors.aligned.boundaries import CANDIDATES, shortlist
from acrostream.models.expansion.extractors.aligned.brackets import in_brackets
from acrostream.models.expansion.extractors.aligned.clutter import without_clutter
from acrostream.models.expansion.extractors.aligned.extractor import Aligned
from acrostream.models.expansion.extractors.aligned.features import (
    ENDINGS,
    FEATURES,
    LETTERS,
    describe,
)
from acrostream.models.expansion.extractors.aligned.letters import Scores
from acrostream.models.expansion.extractors.aligned.ranker import LANGUAGE, SHIPPED, Ranker
from acrostream.models.expansion.extractors.aligned.weights import RECORD
from acrostream.models.expansion.extractors.aligned.words import Ints, split
from acrostream.models.expansion.languages import Language, shipped_languages
from acrostream.models.expansion.passage import Passage
from acrostream.readers.corpora import CorpusItem, read_corpus
from acrostream.schemas.settings.expansion import ExpansionSettings

SETS = ("ab3p", "bioadi", "schwartz_hearst")
"""Those in the public domain."""
FOLDS = 5

_RULE_WEIGHT = 0.7
"""The weights are drawn towards the rules' own score, not towards zero."""
_PENALTY, _ENDING_PENALTY = 1.0, 4.0
_LABEL_NOISE = 1e-3
_THRESHOLD: float = ExpansionSettings.model_fields["min_confidence"].default


class Abstract(NamedTuple):
    """A text with its labels."""

    text: str
    pairs: list[Item]


class Bracket(NamedTuple):
    """One proposal's candidates, with a row for each."""

    features: Scores
    endings: Ints
    right: list[bool]


def read(data: Path, name: str) -> list[Abstract]:
    """Read a set's train file."""
    items = read_corpus(data / f"documents/in/{name}.train.jsonl.gz", encoding=None)
    return [
        Abstract(
            Passage.of(item.document.text or "").text,
            [Item(p.short, p.long) for p in item.pairs or ()],
        )
        for item in items
        if isinstance(item, CorpusItem)
    ]


def brackets(abstract: Abstract, language: Language) -> Iterator[Bracket]:
    """Yield the choices that a text puts to the ranker."""
    text = without_clutter(abstract.text).text
    arrays, proposals = split([text], language)[:2], in_brackets(text, language)
    rows, priors = judging.as_arrays(proposals)
    spans = shortlist(*arrays, rows, language.compounds, RECORD)
    described = describe(*arrays, rows, priors, spans, RECORD)
    for proposal, own, features, endings in zip(proposals, spans, *described, strict=True):
        right = [False] * CANDIDATES
        for place in np.flatnonzero(features[:, 0]):
            if pair := judging.reading(
                text, language, proposal, (int(own[place, 1]), int(own[place, 2]))
            ):
                answer = Item(*(text[start:end] for start, end in pair))
                right[place] = any(same_item(answer, label) for label in abstract.pairs)
            else:
                features[place] = 0
        if features[:, 0].any():
            yield Bracket(features, endings, right)


def learn(choices: Sequence[Bracket]) -> Ranker:
    """Maximise the likelihood of the right candidates, or of none, under a softmax."""
    features, endings, right = (np.array(column) for column in zip(*choices, strict=True))
    present, pairs = features[:, :, 0] > 0, len(LETTERS) ** 2
    sparse: Any = scipy.sparse
    marks = [sparse.eye_array(pairs, format="csr")[column] for column in endings[present].T]
    rows = sparse.hstack([sparse.csr_array(features[present]), *marks], format="csr")
    wanted = np.c_[right, ~right.any(axis=1)]
    centre = np.zeros(rows.shape[1])
    centre[FEATURES.index("rule_score")] = _RULE_WEIGHT
    penalties = np.full(len(centre), _ENDING_PENALTY)
    penalties[: len(FEATURES)] = _PENALTY * np.maximum(features[present].var(axis=0) * 4, 1)
    penalties[0] = 0

    def loss(weights: Scores) -> tuple[float, Scores]:
        scores = np.c_[np.full(present.shape, -np.inf), np.zeros(len(present))]
        scores[:, :-1][present] = rows @ weights
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        likelihood = (chances * wanted).sum(axis=1, keepdims=True)
        slopes = chances * (likelihood - wanted) / (likelihood + _LABEL_NOISE)
        pull = penalties * (weights - centre)
        value = pull @ (weights - centre) / 2 - np.log(likelihood + _LABEL_NOISE).sum()
        return value, rows.T @ slopes[:, :-1][present] + pull

    optimize: Any = scipy.optimize
    best = optimize.minimize(loss, centre, jac=True, method="L-BFGS-B", tol=1e-12).x
    exact = Ranker(best[: len(FEATURES)], best[len(FEATURES) :].reshape(len(ENDINGS), pairs))
    return Ranker.from_json(exact.to_json())


def match(abstracts: Sequence[Abstract], ranker: Ranker, language: Language) -> list[Matching]:
    """Run the whole extractor with a ranker."""
    found = Aligned(Options(device="cpu"), ranker).extract_batch(
        [(a.text, language) for a in abstracts]
    )
    return [
        Matching.of(
            pairs,
            [
                Item(text[slice(*d.short)], d.long_form(text))
                for d in sorted(own)
                if d.confidence >= _THRESHOLD
            ],
        )
        for (text, pairs), own in zip(abstracts, found, strict=True)
    ]


def main(
    data: Path,
    output: Annotated[Path, typer.Option(help="Where to write the weights.")] = SHIPPED,
) -> None:
    """Print each set's pair F1 over folds that the ranker did not see, then learn from all."""
    language = shipped_languages().named(LANGUAGE) or Language(LANGUAGE)
    sets = {name: read(data, name) for name in SETS}
    folds = [
        [b for own in sets.values() for a in own[fold::FOLDS] for b in brackets(a, language)]
        for fold in range(FOLDS)
    ]
    rankers = [learn([*chain(*folds[:fold], *folds[fold + 1 :])]) for fold in range(FOLDS)]
    for name, own in sets.items():
        held_out = chain(*(match(own[f::FOLDS], rankers[f], language) for f in range(FOLDS)))
        wanted, right, wrong = (sum(map(len, column)) for column in zip(*held_out, strict=True))
        print(f"{name}: {200 * right / (wanted + right + wrong):.1f} on {wanted} pairs")
    output.write_text(learn([*chain(*folds)]).to_json(), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
