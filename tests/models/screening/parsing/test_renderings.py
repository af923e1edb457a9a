import pytest

from acrostream.models.screening.parsing.names import read_name
from acrostream.models.screening.parsing.renderings import renderings


def rendered(text, party_type):
    return list(renderings(read_name(text, party_type), party_type))


@pytest.mark.parametrize(
    "text", ["R&D завод", "G＆Gサイエンス株式会社", "Иван&Мария", "Αϗβ τράπεζα", "奈々维克多拉"]
)
def test_rendered_words_have_only_letters(text):
    rows = [row for name in rendered(text, None) for row in (name.words, *name.spellings)]
    assert rows
    assert all(word.text.isalpha() for row in rows for word in row)


@pytest.mark.parametrize("text", ["A&B Banco", "A & B Banco"])
def test_an_ampersand_divides_words_with_or_without_spaces(text):
    (name,) = rendered(text, "organization")
    assert [word.text for word in name.words] == ["A", "B", "BANK"]
