import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acrostream.models.expansion import Options
from acrostream.models.expansion.catalogue import build_extractor
from acrostream.models.expansion.extractors.aligned.letters import fit
from acrostream.models.expansion.languages import shipped_languages
from acrostream.models.expansion.passage import Passage

NAMES = ["aligned", "schwartz-hearst", "maddog"]
EXTRACTORS = {name: build_extractor(name, Options()) for name in NAMES}
ENGLISH = shipped_languages().named("en")
BANK = {"NRB": "Norvale River Bank"}


def pairs(text, name="aligned"):
    found = EXTRACTORS[name].extract(text, shipped_languages().guess(text))
    return {text[slice(*one.short)]: text[slice(*one.long)] for one in found}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "text",
    [
        "Funds went to the Norvale River Bank (NRB) in the capital (city).",
        "Funds went to NRB (Norvale River Bank).",
        "It was sold to Norvale River Bank (NRB; see below) last year (2019).",
    ],
)
def test_every_extractor_reads_brackets(name, text):
    assert pairs(text, name) == BANK


@pytest.mark.parametrize(
    "text",
    [
        'This is agreed with Norvale River Bank (the "NRB") today.',
        "This is agreed with Norvale River Bank (hereinafter referred to as “NRB”).",
        'This is agreed with Norvale River Bank ("NRB" or the "Bank").',
        'It binds Norvale River Bank, a company registered in the north, number 4411 ("NRB").',
        '"NRB" means Norvale River Bank, as set out below.',
        "The Norvale River Bank, or NRB, lends to farmers.",
        "The Norvale River Bank, also known as the NRB, lends to farmers.",
        "NRB stands for Norvale River Bank and is old.",
        "NRB: Norvale River Bank",
        "NRB - Norvale River Bank",
        "NRB\tNorvale River Bank",
        "It went to Norvale River Bank [NRB] at once.",
        "It went to Norvale River Bank(NRB) at once.",
        "Norvale River Bank opened in May. It grew fast. Later NRB closed.",
    ],
)
def test_other_ways_to_define(text):
    assert pairs(text) == BANK


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        (
            "The Arms and Trade Office (ATO) opened in the capital (city).",
            "ATO",
            "Arms and Trade Office",
        ),
        ("We made a three-dimensional (3D) model.", "3D", "three-dimensional"),
        ("It sells business to business (B2B) only.", "B2B", "business to business"),
        ("They fund research and development (R&D).", "R&D", "research and development"),
        ("It is measured in parts per million (ppm).", "ppm", "parts per million"),
        ("Several river ports (RPs) closed.", "RPs", "river ports"),
        ("It is a tree adjoining grammar, or TAG, at heart.", "TAG", "tree adjoining grammar"),
        (
            "We assayed glutathione peroxidase (EC 1.11.1.9; GPx) twice.",
            "GPx",
            "glutathione peroxidase",
        ),
        ("Cells made tumour growth factor-β (TGFB) too.", "TGFB", "tumour growth factor-β"),
        ("We ran the beam search algorithm (BS).", "BS", "beam search"),
        ("Ask the chief experience officer (CXO).", "CXO", "chief experience officer"),
        ("It joined the Norvale Trade Union (N.T.U.) in May.", "N.T.U.", "Norvale Trade Union"),
        (
            "She chaired the Third Harbour Safety Conference (HSC-3).",
            "HSC-3",
            "Third Harbour Safety Conference",
        ),
        (
            "Il travaille pour l'Organisation maritime du Norvale (NMO) depuis un an.",
            "NMO",
            "Organisation maritime du Norvale",
        ),
        (
            "Le rapport de la Banque fluviale du Nord (BFN) est paru.",
            "BFN",
            "Banque fluviale du Nord",
        ),
        (
            "O relatório do Instituto de Águas e Portos (IAP) foi publicado.",
            "IAP",
            "Instituto de Águas e Portos",
        ),
        (
            "El informe de la Comisión para el Agua y los Puertos (CAP) se publicó.",
            "CAP",
            "Comisión para el Agua y los Puertos",
        ),
        (
            "Der Bericht ist vom Landesschifffahrtsamt (LSA) und nicht neu.",
            "LSA",
            "Landesschifffahrtsamt",
        ),
        (
            "Det er vigtigt for små og mellemstore havne (SMH'er) at vokse.",
            "SMH",
            "små og mellemstore havne",
        ),
    ],
)
def test_boundaries_and_languages(text, short, long):
    assert pairs(text) == {short: long}


def test_glossary_entries_need_no_punctuation_between_them():
    assert pairs("LGP = Link Grammar Parser RE = resource efficiency; n = 12") == {
        "LGP": "Link Grammar Parser",
        "RE": "resource efficiency",
    }


@pytest.mark.parametrize(
    "text",
    [
        "Sales rose (see Table 2) by a third (p < 0.05) in the spring (2019).",
        "The parties (a) agree, and (ii) sign.",
        "She studied at the University of Harwick (USA).",
        "Modern BSDs (FreeBSD, NetBSD) differ.",
        "Both Sec24p and Sec23p were bound.",
        "It breaks the earlier underlying regulation (EU) No 269/2014.",
        'The goods go to the buyer (the "Buyer").',
    ],
)
def test_asides_are_not_definitions(text):
    assert pairs(text) == {}


def test_maddog_has_its_own_rules():
    assert pairs("The Arms and Trade Office (ATO) opened.", "maddog") == {
        "ATO": "Arms and Trade Office"
    }
    assert pairs("Here DA = direct assessment.", "maddog") == {"DA": "direct assessment"}
    assert pairs("It is in parts per million (ppm).", "maddog") == {}


def test_clsl_settles_a_close_call(monkeypatch):
    text = "The final stress (FIN) and the personal names (PER) and a genitive modifier (GEN)."
    text += " It is in the English Penn Treebank (PTB), by the Omega Harbour Fund (HF)."
    monkeypatch.setattr("acrostream.models.expansion.extractors.aligned.extractor._DOUBT", 9)
    monkeypatch.setattr("acrostream.models.expansion.extractors.aligned.extractor._CLSL_WEIGHT", -9)
    against_the_model = pairs(text)
    monkeypatch.undo()
    assert pairs(text)["PTB"] == "Penn Treebank" != against_the_model["PTB"]


def test_positions_are_null_for_letters_that_the_long_form_lacks():
    assert fit("N.R.B.", "Norvale River Bank", ENGLISH)[1] == (0, 8, 14)
    assert fit("NRBX", "Norvale River Bank", ENGLISH)[1] == (0, 8, 14, None)
    assert fit("R&D", "research and development", ENGLISH)[1] == (0, 9, 13)


PIECES = [
    *"()[] \n\"=,.-:;'&/",
    "AB",
    "ABs",
    "a",
    "big",
    "Alpha",
    "Beta",
    "or",
    "the",
    "3",
    "é",
    "ß",
    "中",
    "𝐀",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.just(" "), max_size=40).map("".join) | st.text()


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=300)
@given(text=TEXTS)
def test_any_text_gives_spans_inside_it(name, text):
    text = Passage.of(text).text
    for found in EXTRACTORS[name].extract(text, ENGLISH):
        for start, end in (found.short, found.long):
            assert 0 <= start < end <= len(text)
        assert 0 < found.confidence <= 1


@given(short=TEXTS, long=TEXTS)
def test_positions_rise_and_there_is_one_for_each_letter(short, long):
    positions = fit(short, long, ENGLISH)[1]
    found = [position for position in positions if position is not None]
    assert len(positions) == sum(letter.isalnum() or letter == "&" for letter in short)
    assert found == sorted(set(found))
    assert all(0 <= position < len(long) for position in found)
