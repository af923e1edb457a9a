"""Bare rows take a short way, which must end where the long one does."""

import json

import pytest

from acrostream.readers.lists import ftm, read_list
from acrostream.readers.lists.further_names import is_one_name, is_ordinary
from acrostream.readers.lists.plain_entries import plain_entry
from acrostream.schemas.errors import InputError

HOLDING_ANOTHER = [
    "Halvex Metals formerly Kelvara Metals",
    "Halvex Group subsidiary company Orlen Works",
    "Halvex Group affiliated entity-Orlen Works",
    "Halvex Group subordinate unit Orlen Works",
    "So-called Republic of Norvale",
    "Self proclaimed Republic of Norvale",
    "Self-styled Republic of Norvale",
    "Self declared Republic of Norvale",
    "Soi-disant République de Norvale",
    "Sogenannte Republik Norvale",
    "Так называемая Республика Норвейл",
    "Or Halvex Metals",
    "Halvex Metals and its subsidiaries",
    "Halvex Metals together with all branches",
    "Halvex Metals including Orlen Works",
]


def row(entity_id, schema="Person", **properties):
    return {"id": entity_id, "schema": schema, "properties": properties}


def written(tmp_path, rows):
    path = tmp_path / "peps.jsonl"
    path.write_text("".join(json.dumps(one) + "\n" for one in rows))
    return path


def test_the_short_way_gives_the_same_entities(tmp_path, monkeypatch):
    rows = [
        row("1", name=["Ilmar Dorvan"], country=["RUS", "de", "Nowhere"], birthDate=["3/4/1980"]),
        row("2", name=["Mirela Prelvikov"], alias=["Zora Veld", "Mirela Prelvikov", "Ana Veld"]),
        row("3", name=[" Nikolai  Vostrenko"], alias=[""], topics=[" role.pep", "", "poi"]),
        row("4", name=["Irina Castlewood née Veldrani"], nationality=["fr"], birthDate=["c1970x"]),
        row("5", "LegalEntity", name=["Halvex Oil and Gas, Ltd."], alias=["Halvex (HOG)"]),
        row("6", name=["Tomas Orlenko"]),
        row("6", name=["Thomas Orlenko"], country=["ua"]),
        row("7", name=["Petra Orlenko"]),
        row("f", "Family", person=["7"], relative=["1"]),
        row("8", "Company", name=["Kelvara Metals"]),
        row("9", "Company", name=["Kelvara Shipping"], parent=["8"]),
        row("10", name=[" "]),
        row("11", "Position", name=["Minister of Norvale"]),
        *(row(name, "Company", name=[name]) for name in HOLDING_ANOTHER),
    ]
    assert [one["id"] for one in rows if not plain_entry(json.dumps(one), "", 1)] == [
        *("f", "9", "10", "11")
    ]
    path = written(tmp_path, rows)
    short = read_list(path)
    monkeypatch.setattr(ftm, "plain_entry", lambda *_: None)
    assert [vars(one) for one in short] == [vars(one) for one in read_list(path)]
    assert short[0].model_copy(update={"id": "0"}).countries == ("de", "ru")


def test_a_fault_names_its_line(tmp_path):
    path = written(tmp_path, [row("1", name=["Ilmar Dorvan"]), row("2", name=["x" * 1001])])
    with pytest.raises(InputError, match="line 2: a name is over the limit"):
        read_list(path)


@pytest.mark.parametrize("name", HOLDING_ANOTHER)
def test_a_name_that_holds_another_is_not_ordinary(name):
    assert not is_one_name(name, "organization")
    assert not is_ordinary(name)
