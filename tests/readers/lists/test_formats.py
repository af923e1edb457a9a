import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acrostream.readers.lists import read_list
from acrostream.schemas.errors import InputError
from support.lists import ftm, un_xml

UN = """<?xml version="1.0" encoding="UTF-8"?>
<CONSOLIDATED_LIST><INDIVIDUALS><INDIVIDUAL><DATAID>1</DATAID>
<FIRST_NAME>ILMAR</FIRST_NAME><SECOND_NAME/><THIRD_NAME>DORVAN</THIRD_NAME>
<NAME_ORIGINAL_SCRIPT>Ильмар Дорван</NAME_ORIGINAL_SCRIPT>
<NATIONALITY><VALUE>Iran (Islamic Republic of)</VALUE></NATIONALITY>
<INDIVIDUAL_ALIAS><QUALITY/><ALIAS_NAME/></INDIVIDUAL_ALIAS>
<INDIVIDUAL_ALIAS><QUALITY>Low</QUALITY><ALIAS_NAME>Pavo; Restin</ALIAS_NAME></INDIVIDUAL_ALIAS>
<INDIVIDUAL_DATE_OF_BIRTH><TYPE_OF_DATE>APPROXIMATELY</TYPE_OF_DATE><YEAR>1960</YEAR>
</INDIVIDUAL_DATE_OF_BIRTH>
<INDIVIDUAL_DATE_OF_BIRTH><FROM_YEAR>1971</FROM_YEAR><TO_YEAR>1973</TO_YEAR>
</INDIVIDUAL_DATE_OF_BIRTH>
<INDIVIDUAL_DOCUMENT><NUMBER>Passport D0898 (Expired 25 Jan. 2016)</NUMBER></INDIVIDUAL_DOCUMENT>
</INDIVIDUAL></INDIVIDUALS><ENTITIES>
<ENTITY><DATAID>2</DATAID><FIRST_NAME>NORVALE RIVER BANK (NRB)</FIRST_NAME></ENTITY>
<ENTITY><DATAID>3</DATAID><FIRST_NAME>KELVARA FUND (KENYA)</FIRST_NAME></ENTITY>
</ENTITIES></CONSOLIDATED_LIST>"""

EU = """<export xmlns="urn:any"><sanctionEntity logicalId="7">
<regulation programme="UKR"/><subjectType code="enterprise"/>
<nameAlias wholeName="Banque Norvale" nameLanguage="FR" strong="true" logicalId="8"/>
<nameAlias wholeName="Norvale Bank" nameLanguage="" strong="true" logicalId="10"/>
<nameAlias wholeName="NB" strong="false" logicalId="9"/>
<address countryIso2Code="SE"/><address countryIso2Code="00"/>
<identification number="77410236" countryIso2Code="SE"/></sanctionEntity>
<sanctionEntity logicalId="20"><subjectType code="person"/>
<nameAlias firstName="Ilmar" lastName="Dorvan" wholeName=""/>
<birthdate year="1971" monthOfYear="3"/><birthdate yearRangeFrom="1960" yearRangeTo="1962"/>
</sanctionEntity></export>"""

UK = """Report Date: 13-Feb-2026
Last Updated,Unique ID,OFSI Group ID,Name 6,Name 1,Name 2,Name type,Alias strength,\
Name non-latin script,Regime Name,Designation Type,D.O.B,Nationality(/ies),Passport number,\
Passport additional information,IMO number,Current believed flag of ship
01/01/2026,X1,5,PAVO,,,Alias,Low quality a.k.a,,Cyber,Individual,dd/mm/1972,,,,,
01/01/2026,X1,5,DORVAN,Ilmar,Orlen,Primary Name,,Ильмар,Cyber,Individual,03/04/1971,\
(1) Yemeni (2) Possibly Syrian,B123,Issued at post 4711,,
01/01/2026,X2,,HALVEX STAR,,,Primary name,,,Cyber,Ship,,,,,IMO9000001,Panama
"""

CSL = """_id,source,entity_number,type,programs,name,addresses,alt_names,dates_of_birth,ids
7,SDN,7,Individual,A," DORVAN, Ilmar","1 Quay,
Oslo, NO",,1971 to 1972,"EE, 2016-12-07, B123, Passport; Male, Gender"
7,SSI,7,Individual,B,"DORVAN, Ilmar",,,,
ab,Entity List,,,,Halvex,,Halvex Co; and HT,,
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "Our list.csv"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_list(path, **options)

    return read


def values(entity):
    return [number.value for number in entity.identifiers]


def test_un(read):
    person, bank, fund = read(UN)
    assert (person.list, person.name, person.aliases) == ("un", "ILMAR DORVAN", ("Ильмар Дорван",))
    assert {"Pavo", "Restin"} <= set(person.weak_aliases)
    assert (person.countries, person.birth_dates) == (("ir",), ("1959/1961", "1971/1973"))
    assert values(person) == ["D0898"]
    assert (bank.name, bank.aliases) == ("NORVALE RIVER BANK (NRB)", ("NORVALE RIVER BANK",))
    assert (bank.weak_aliases, fund.weak_aliases, fund.aliases) == (("NRB",), (), ())


def test_eu(read):
    bank, person = read(EU)
    assert (bank.list, bank.name, bank.type) == ("eu", "Norvale Bank", "organization")
    assert (bank.aliases, bank.weak_aliases) == (("Banque Norvale",), ("NB",))
    assert (bank.countries, bank.programs, values(bank)) == (("se",), ("UKR",), ["77410236"])
    assert (person.name, person.birth_dates) == ("Ilmar Dorvan", ("1960/1962", "1971-03"))


def test_the_current_uk_layout(read):
    person, ship = read(UK)
    assert (person.list, person.id, person.name) == ("uk", "X1", "Ilmar Orlen DORVAN")
    assert (person.aliases, person.weak_aliases) == (("Ильмар",), ("PAVO",))
    assert (person.birth_dates, person.countries) == (("1971-04-03", "1972"), ("sy", "ye"))
    assert values(person) == ["B123"]
    assert (ship.type, ship.countries, values(ship)) == ("vessel", ("pa",), ["IMO9000001"])


def test_a_new_column_loses_no_row(read):
    title, header, *rows = UK.splitlines()
    wider = [f"New,{header}", *(f"x,{row}" for row in rows)]
    assert read("\n".join([title, *wider])) == read(UK)
    with pytest.raises(InputError, match=r"line 4: .* column 18 has no heading"):
        read("\n".join([title, header, rows[0], rows[1] + ",x"]))


def test_us_csl(read):
    person, firm = read(CSL)
    assert (person.list, person.name, person.programs) == ("us-csl", "DORVAN, Ilmar", ("A", "B"))
    assert (person.countries, person.birth_dates) == (("no",), ("1971/1972",))
    assert [(number.value, number.country) for number in person.identifiers] == [("B123", "ee")]
    assert (firm.type, firm.aliases) == (None, ("HT", "Halvex Co"))


def test_follow_the_money_keeps_parties_and_unknown_kinds(read):
    notices = []
    firm, person, unknown = read(
        ftm(
            ("Company", {"name": ["Halvex", "Хальвекс"], "weakAlias": ["HX"], "leiCode": ["L1"]}),
            ("Address", {"name": ["1 Quay"]}),
            ("Person", {"firstName": ["Ilmar"], "lastName": ["Dorvan"], "nationality": ["ee"]}),
            ("Spaceship", {"name": ["Orlen"]}),
        ),
        notify=notices.append,
    )
    assert (firm.list, firm.aliases, firm.weak_aliases) == ("Our list", ("Хальвекс",), ("HX",))
    assert (values(firm), person.name, person.countries) == (["L1"], "Ilmar Dorvan", ("ee",))
    assert (unknown.name, unknown.type) == ("Orlen", None)
    [notice] = notices
    assert notice.endswith("unknown schema are loaded without a type: 'Spaceship'")


@pytest.mark.parametrize("respell", [str.lower, str.upper, " {}. ".format])
def test_a_schema_is_read_in_any_letter_case(read, respell):
    rows = [
        ("Person", {"name": ["Ilmar Dorvan"]}),
        ("PublicBody", {"name": ["Orlen Works"], "addressEntity": ["n2"]}),
        ("Address", {"full": ["1 Quay"]}),
        ("Passport", {"holder": ["n0"], "number": ["B2315612"]}),
        ("Ownership", {"owner": ["n0"], "asset": ["n1"]}),
        ("Position", {"name": ["Minister of Norvale"]}),
    ]
    person, body = read(ftm(*((respell(schema), given) for schema, given in rows)))
    assert [person, body] == read(ftm(*rows))
    assert (person.type, values(person), body.addresses) == ("person", ["B2315612"], ("1 Quay",))
    table = f"id,schema,name,aliases,countries,dataset\nn1,{respell('Vessel')},Orlen,,,X\n"
    assert [ship.type for ship in read(table)] == ["vessel"]


def test_opensanctions_cells_are_quoted_twice(read):
    (ship,) = read(
        'id,schema,name,aliases,countries,dataset\nn1,Vessel,Orlen,"""A;B"";C\nD",pa;ua-43,X\n'
    )
    assert (ship.type, ship.aliases, ship.countries) == ("vessel", ("A;B", "C D"), ("pa", "ua"))


def test_a_list_of_ones_own(read, tmp_path):
    rows = [
        ["Blocked parties"],
        ["Full name", "Also known as", "Weak aliases", "Type", "Country", "DOB", "Passport"],
        [
            "Ilmar Dorvan",
            "Pavo Restin | P. Restin",
            "Pavo",
            "Individual",
            "Estonia",
            "03/04/1971",
            "B1",
        ],
        ["Halvex"],
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "blocked.xlsx")
    notices = []
    person, firm = read_list(tmp_path / "blocked.xlsx", notify=notices.append)
    assert [person, firm] == read("\n".join(map(";".join, rows)), name="blocked")
    assert (person.aliases, person.weak_aliases) == (("P. Restin", "Pavo Restin"), ("Pavo",))
    assert (person.type, person.countries, values(person)) == ("person", ("ee",), ["B1"])
    assert person.birth_dates == ("1971-03-04", "1971-04-03") and "ambiguous" in notices[-1]
    assert read("name\nHalvex")[0].id == firm.id


def test_rows_with_one_id_keep_all_their_names(read):
    (firm,) = read("id,name\n1,Halvex\n1,Kelvara\n")
    assert (firm.name, firm.aliases) == ("Halvex", ("Kelvara",))


_LAUGHS = '<!DOCTYPE CONSOLIDATED_LIST [{}<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("id,name\n", "empty"),
        (un_xml(0), "empty"),
        ("<!DOCTYPE html><html><body>Down for maintenance", "HTML page"),
        ("<Sanctions/>", "<Sanctions> is not a known list"),
        ("Service unavailable", "header"),
        (bytes(range(32)) * 20, "binary"),
        (UN[:-60], "truncated"),
        (UK[:-20], "line 5: is truncated"),
        (UN.replace("ENTITY>", "VESSEL>"), "<VESSEL> is not a known entry"),
        (UN.replace("KELVARA FUND (KENYA)", ""), "line 15: the entry has no name"),
        (UN.replace("<DATAID>3</DATAID>", ""), "has no id"),
        (UN.replace("<SECOND_NAME/>", "<a>" * 40 + "</a>" * 40), "limit of 32 levels"),
        (_LAUGHS.format("") + un_xml(1).decode(), "entity expansion is refused"),
        (_LAUGHS.format(" " * 300_000) + un_xml(1).decode(), "entity expansion is refused"),
        (ftm(("Person", {"name": ["A"]})) + '\n{"id": "n', "line 2: is not valid JSON"),
        (ftm(("Person", {"name": [{"a": 1}]})), "`name` is not text"),
        ("id,name\n1,Halvex\n2,\n", "line 3: name: is missing"),
        ("name\n" + "x" * 1001, "limit of 1000 characters"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_list_loads_whole_or_fails_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@given(st.sampled_from([UN, EU]), st.floats(0, 0.999))
def test_xml_cut_anywhere_is_refused(read, text, share):
    whole = text.encode()
    with pytest.raises(InputError):
        read(whole[: int(len(whole) * share)])


@given(st.sampled_from([UN, EU, UK, CSL]), st.floats(0, 1), st.text('(),;"<&\n1é', max_size=4))
def test_any_small_damage_gives_named_entities_or_an_input_error(read, text, share, junk):
    at = int(len(text) * share)
    try:
        entities = read(text[:at] + junk + text[at + 1 :])
    except InputError:
        return
    assert entities and all(entity.id and entity.name for entity in entities)
