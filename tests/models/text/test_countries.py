import pycountry
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acrostream.models.text.countries import country_code


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (" SE ", "se"),
        ("RUS", "ru"),
        ("643", "ru"),
        ("U.S.A.", "us"),
        ("UK", "gb"),
        ("NA", "na"),
        ("AND", "ad"),
        ("ua-43", "ua"),
        ("Korea, North", "kp"),
        ("Korea, South", "kr"),
        ("Iran (Islamic Republic of)", "ir"),
        ("Congo, Democratic Republic of the", "cd"),
        ("Congo, Republic of the", "cg"),
        ("St. Vincent & the Grenadines", "vc"),
        ("Côte d’Ivoire", "ci"),
        ("Deutschland", "de"),
        ("Россия", "ru"),
        ("Syrian", "sy"),
        ("Kosovo", "xk"),
        ("Korea", None),
        ("Atlantis", None),
        ("zz", None),
        ("", None),
    ],
)
def test_codes_and_names(text, code):
    assert country_code(text) == code


def test_no_iso_name_is_shadowed_by_another_country():
    for country in pycountry.countries:
        for text in (country.alpha_2, country.alpha_3, country.name):
            assert country_code(text) == country.alpha_2.lower()


@given(st.text(max_size=12))
def test_a_code_stands_for_itself(text):
    code = country_code(text)
    assert code is None or country_code(code) == code
