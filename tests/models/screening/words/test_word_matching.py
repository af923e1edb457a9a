import pytest

from acrostream.models.languages.frequencies import world_weights
from acrostream.models.screening.parsing.weights import SCORES
from support.screening import entry, marked_letters, score, screen_one

P, ORG = "person", "organization"
TORVANE = "Torvane Marine Technology and Services Limited"


@pytest.mark.parametrize(
    ("type", "listed", "name"),
    [
        (P, "QUINTARO, Ramon Andres", "Ramón Andrés Quintaro"),
        (P, "QUINTARO, Ramon Andres", "quintaro andres ramon"),
        (P, "KESTRIN, Il Mar", "KestrinIlMar"),
        (P, "Ilmar Dorvan", "Il\u200bmar Dor\u2060van"),
        (P, "Ilmar Dorvan", "Ilmаr Dоrvаn"),  # Cyrillic а and о
        (P, "Peter Hexam", "РЕТЕR НЕХАМ"),  # Cyrillic but for the R
        (P, "Илмар Дорван", "Илмap Дopван"),  # Latin a, o and p
        (ORG, "Kexa Metema", "КЕХА МЕТЕМА"),  # all Cyrillic
        (ORG, "Kelvara d.o.o.", "KELVARA DOO"),
        (ORG, "Kelvara Joint Stock Company", "JSC Kelvara"),
        (ORG, "Kelvara & Sons", "Kelvara and Sons"),
        (ORG, "58213 INC.", "58213 Inc"),
        ("vessel", "HALVEX STAR", "Halvexstar"),
        ("aircraft", "ZK-Q417", "ZKQ417"),
    ],
)
def test_the_same_name_gets_the_full_score(type, listed, name):
    for given in (type, None):
        (match,) = screen_one(entry(listed, type), name, type=given).matches
        assert (match.method, match.score) == ("exact", 1)


@pytest.mark.parametrize(
    ("type", "listed", "name"),
    [
        (P, "DORVAN, Ilmar", "Ilmar Dorvam"),
        (P, "DORVAN, Ilmar", "Ilmra Dorvan"),
        (P, "DORVAN, Ilmar", "I1mar D0rvan"),
        (P, "DORVAN, Ilmar", "Dr. Ilmar van Dorvan Jr."),
        (P, "DORVAN, Ilmar", "I. Dorvan"),
        (P, "DORVAN, Ilmar Kestrin", "Ilmar Dorvan"),
        (P, "DORVAN, Ilmar", "Ilmar Kestrin Dorvan"),
        (P, "QUINTARO, Ramon Andres", "R.A. Quintaro"),
        (P, "TARVESHCHENKO, Yevgeniy Yuryevich", "Evgenij Jurevich Tarveschenko"),
        (P, "TARVESHCHENKO, Yevgeniy", "Евгений Тарвещенко"),
        (P, "TARVESHCHENKO, Nikolay", "Mykola Tarveshchenko"),
        (P, "AL-QASHMURI, Abd al-Hamid", "Abdulhameed Elkashmouri"),
        (P, "AL-QASHMURI, Muhammad", "محمد القشموري"),
        (P, "TARVOPOULOS, Nikos", "Νίκος Ταρβόπουλος"),
        (P, "KIM, Tae Ryong", "김태룡"),
        (P, "SHAO, Lanfeng", "邵兰峰"),
        (ORG, TORVANE, "TORVANE MARINE TECH & SRVCS LTD"),
        (ORG, TORVANE, "MARINE TORVANE TECH & SRVCS LTD"),
        (ORG, "Kelvara d.o.o.", "Kelvara Telecom DOO"),
        (ORG, "Kelvara Telecom d.o.o.", "Kelvara"),
        (ORG, "Kelvara d.o.o.", "Kelvara GmbH"),
        (ORG, "OOO Kelvara Zavod", "Kelvara Plant LLC"),
        (ORG, "Kelvara Neftegaz", 'ООО "Келвара Нефть Газ"'),
        (ORG, "Torvane Brigade 44", "Torvane Brigade Forty-Four"),
        (ORG, "7th Torvane Division", "Seventh Torvane Division"),
        ("vessel", "HALVEX STAR II", "M/V Halvex Star 2"),
    ],
)
def test_variants_alert(type, listed, name):
    for given in (type, None):
        assert score(entry(listed, type), name, type=given) >= 0.7


@pytest.mark.parametrize(
    ("type", "listed", "name"),
    [
        (P, "DORVAN, Ilmar", "Pavo Dorvan"),
        (P, "DORVAN, Ilmar", "Ilmar Kessen"),
        (P, "DORVAN, Ilmar", "Ilmar"),
        (P, "DORVAN, Ilmar", "A. Dorvan"),
        (P, "DORVAN, Ilmar", "I.D."),
        (P, "QUINTARO, Ramon Andres", "Ramon Andres Velasco"),
        (ORG, "58213 INC.", "Fernhollow Inc"),
        (ORG, "58213 INC.", "58214 Inc"),
        (ORG, "Torvane Brigade 44", "Torvane Brigade 45"),
        (ORG, "Halvex Trading Limited", "Fernhollow Trading Limited"),
        (ORG, "Halvex Global Trading", "Global Trading"),
        (ORG, "Halvex Gold Limited Liability Company", "Fern Gold Limited Liability Company"),
        (ORG, "K.Q.V.", "V.Q.K."),
        (ORG, "KQV", "KQW"),
        ("vessel", "HALVEX STAR II", "Halvex Star III"),
    ],
)
def test_near_misses_are_clear(type, listed, name):
    for given in (type, None):
        assert screen_one(entry(listed, given), name, type=given).decision == "clear"


def test_a_rare_word_weighs_more_than_a_common_one():
    listed = entry("Torvane Kelvara Trading")
    assert score(listed, "Torvane Kelvara") > score(listed, "Torvane Trading")


def test_evidence_ties_words_and_letters_to_the_names_as_written():
    name = "TORVANE MARIN TECH & SRVCS GULF LTD"
    (match,) = screen_one(entry(TORVANE), name).matches
    pairs = {
        (p.query and name[slice(*p.query)], p.listed and TORVANE[slice(*p.listed)]): p.kind
        for p in match.evidence.words
    }
    assert pairs["TORVANE", "Torvane"] == "same"
    assert pairs["MARIN", "Marine"] == "similar"
    assert pairs["SRVCS", "Services"] == "clipped"
    assert pairs["GULF", None] == "unmatched"
    letters = {one.short: marked_letters(one) for one in match.evidence.alignments}
    assert letters == {"TECH": "Tech", "SRVCS": "Srvcs"}


def test_a_family_name_of_just_the_least_weight_is_rare():
    weights = world_weights()
    family = next(w for w in weights if weights[w] == SCORES.rare_family_name and len(w) > 6)
    listed = entry(f"{family}, Ilmar", type="person", birth_dates=("1971-03-09",))
    event = screen_one(listed, name=f"Pavo {family}", type="person", birth_date="1971-03-09")
    assert event.decision == "review"
