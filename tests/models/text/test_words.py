import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acrostream.models.text.words import join_dotted, letter_offsets, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("al-Sa'di & Sons, Ltd.", "AL SADI & SONS LTD"),
        ("Ramón Großmann-Øst", "RAMON GROSSMANN OST"),
        ("Kel\u200bva\u00adra\0 Bank\tOne", "KELVARA BANK ONE"),
        ("Ｋｅｌｖａｒａ 𝐁𝐚𝐧𝐤 Ⓐ", "KELVARA BANK A"),
        ("Ильмар Щукин", "ILMAR SHCHUKIN"),
        ("李小龙", "LI XIAO LONG"),
        ("?! 🙂 —", ""),
    ],
)
def test_words_are_romanised(text, words):
    assert [word for word, _, _ in split_words(text)] == words.split()


def test_composed_and_decomposed_letters_read_alike():
    composed = "Андрей Müller 김정"
    decomposed = unicodedata.normalize("NFD", composed)
    assert [t[0] for t in split_words(decomposed)] == [t[0] for t in split_words(composed)]


def test_dotted_letters_join_but_spaced_groups_do_not():
    text = "N.R.B. Marine A/S"
    assert join_dotted(text, split_words(text)) == [
        ("NRB", 0, 5),
        ("MARINE", 7, 13),
        ("AS", 14, 17),
    ]


@given(st.text(max_size=40))
def test_offsets_stay_inside_the_text_and_in_order(text):
    reached = 0
    for token in join_dotted(text, split_words(text)):
        word, start, end = token
        assert word == "&" or (word.isascii() and word.isalnum() and word == word.upper())
        assert reached <= start < end <= len(text)
        offsets = letter_offsets(text, token)
        assert len(offsets) == len(word)
        assert all(start <= offset < end for offset in offsets)
        reached = end
