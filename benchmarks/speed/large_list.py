"""Invent a list of politically exposed persons and their companies, of any size."""

import csv
import gzip
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

_COUNTRIES = "ar br cn de eg es fr gb id in ir it mx ng pl ru tr ua us za".split()  # noqa: SIM905
_LEGAL_FORMS = ("Co", "GmbH", "JSC", "LLC", "Ltd", "SA")
_COMPANY_SHARE, _ALIAS_SHARE = 0.2, 0.5


def _words(file: Path, column: str, chance: np.random.Generator) -> Iterator[str]:
    """Draw words as often as they occur, so that common names collide as in a real list."""
    counts = Counter[str]()
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            if len(word := row[column]) > 2 and word.isalpha():
                counts[word.title()] += int(row["count"])
    words, shares = list(counts), np.array([*counts.values()]) / counts.total()
    while True:
        yield from (words[at] for at in chance.choice(len(words), 100_000, p=shares))


def invented_entries(data: Path, size: int, seed: int = 0) -> Iterator[dict[str, Any]]:
    """Yield FollowTheMoney entities."""
    chance = np.random.default_rng(seed)
    personal = _words(data / "names/word_pairs.tsv.gz", "latin", chance)
    corporate = _words(data / "names/org_words.tsv.gz", "word", chance)
    births = np.datetime64("1940-01-01") + chance.integers(56 * 365, size=size)
    for number, (kind, length, other, place) in enumerate(chance.random((size, 4)).tolist()):
        fields = {"country": _COUNTRIES[int(place * len(_COUNTRIES))]}
        if kind < _COMPANY_SHARE:
            trade = [next(corporate) for _ in range(1 + int(3 * length))]
            words = [next(personal), *trade, _LEGAL_FORMS[int(other * len(_LEGAL_FORMS))]]
        else:
            words = [next(personal) for _ in range(2 + int(1.5 * length))]
            fields["birthDate"] = str(births[number])
            if other < _ALIAS_SHARE:
                fields["alias"] = f"{next(personal)} {words[-1]}"
        yield {
            "id": f"pep-{number}",
            "schema": "Company" if kind < _COMPANY_SHARE else "Person",
            "properties": {key: [one] for key, one in (fields | {"name": " ".join(words)}).items()},
        }
