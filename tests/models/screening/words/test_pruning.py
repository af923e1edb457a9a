"""In a list where both words of a name are common, pruning still finds its variants."""

import itertools
import random

import pytest

from acrostream.engine import Screener
from acrostream.engine.screening.engine import ScreeningEngine
from acrostream.schemas import Entity
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.watchlist import Snapshot

BORN = "1971-03-09"
PAIRS = [
    ("Thomson Courtney", "Courtney Thompson", BORN[:4]),
    ("Shara Milija Zarandona", "S. Milija Zarandona", None),
    ("Misaki Chin", "Misaki Cbhin", BORN),
    ("Kurata Michael", "Kuraesa Michael", BORN),
    ("Abdul Hamid Dorvan", "Abdulhameed Dorvan", None),
]


@pytest.fixture(scope="module")
def screeners():
    chance = random.Random(0)
    words = [word for listed, _, _ in PAIRS for word in listed.split()] + ["Thompson"] * 2
    others = map("".join, itertools.product(*["bdglprv", "aeiou"] * 2, "lrx"))
    namesakes = [f"{chance.choice(words)} {other}" for other in others][: 90 * len(words)]
    entities = [
        Entity(list="pep", id=name, name=name, type="person", birth_dates=born)
        for names, born in ((namesakes, ()), ([listed for listed, _, _ in PAIRS], (BORN,)))
        for name in names
    ]
    snapshot = Snapshot.from_entities(entities)
    return [
        Screener(ScreeningEngine(snapshot, Settings(), precompute=False, exhaustive=flag))
        for flag in (False, True)
    ]


def scores(screener, name, born):
    [event] = screener.screen([{"id": "c", "name": name, "type": "person", "birth_date": born}])
    return {match.entity_id: match.score for match in event.matches}


@pytest.mark.parametrize(("listed", "name", "born"), PAIRS)
def test_a_variant_has_the_score_that_comparing_every_name_gives(screeners, listed, name, born):
    pruned, every = (scores(screener, name, born) for screener in screeners)
    assert pruned[listed] == every[listed]
