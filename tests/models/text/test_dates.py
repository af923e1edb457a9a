from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acrostream.models.text.dates import date_order, date_span, read_dates


@pytest.mark.parametrize(
    "text",
    [
        "1971-03-29",
        "1971/3/29",
        "29/03/1971",
        "3/29/1971",
        "29.03.1971",
        "29.3.71",
        "19710329",
        "29031971",
        "29 Mar 1971",
        "29-MAR-71",
        "29MAR1971",
        "March 29th, 1971",
        "Monday, 29 March 1971",
        "29. März 1971",
        "29 de marzo de 1971",
        "29 марта 1971 г.",
        "1971年3月29日",
        "１９７１-０３-２９",
        "1971-03-29T00:00:00.000Z",
        "1971-03-29 23:30:00+02:00",
        "3/29/1971 12:00:00 AM",
        "26021",  # A spreadsheet's day number.
        "26021.0",
    ],
)
def test_one_day_in_many_spellings(text):
    assert read_dates(text) == ["1971-03-29"]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("1971", "1971"),
        ("1971.0", "1971"),
        ("00/00/1971", "1971"),
        ("dd/mm/1971", "1971"),
        ("1971-00-00", "1971"),
        ("10/00/1971", "1971"),
        ("dd/03/1971", "1971-03"),
        ("Mar 1971", "1971-03"),
        ("03/1971", "1971-03"),
        ("1971 to 1973", "1971/1973"),
        ("1971-1973", "1971/1973"),
        ("01 Jan 1971 to 31 Dec 1972", "1971-01-01/1972-12-31"),
        ("circa 1971", "1970/1972"),
        ("circa 1971-1973", "1970/1973"),
    ],
)
def test_partial_dates_and_ranges(text, reading):
    assert read_dates(text) == [reading]


def test_an_ambiguous_date_is_read_both_ways_unless_the_order_is_known():
    assert read_dates("03/04/1980") == ["1980-04-03", "1980-03-04"]
    assert read_dates("03/04/1980", order="month-first") == ["1980-03-04"]
    assert read_dates("25/04/1980", order="month-first") == ["1980-04-25"]
    assert read_dates("04/04/1980") == ["1980-04-04"]


def test_only_a_date_that_fits_one_order_proves_it():
    texts = ["25/12/1980", "12/25/1980", "03/04/1980", "1980-12-25", "45/12/1980"]
    assert [date_order(text) for text in texts] == ["day-first", "month-first", None, None, None]


@pytest.mark.parametrize("text", ["", "soon", "1971-02-30", "31/31/1971", "0001-01-01", "9" * 500])
def test_what_is_no_date_has_no_reading(text):
    assert read_dates(text) == []


def test_spans():
    assert date_span("1972-02") == (date(1972, 2, 1), date(1972, 2, 29))
    assert date_span("1971/1973-06") == (date(1971, 1, 1), date(1973, 6, 30))


@given(
    st.dates(date(1900, 1, 1), date(2025, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%Y%m%d"]),
)
def test_the_true_date_is_always_among_the_readings(day, layout):
    assert day.isoformat() in read_dates(day.strftime(layout))


_PIECES = ["1971", "1980", "03", "29", "0", "-", "/", ".", " ", " to ", "Mar", "circa ", "T", ":"]


@given(st.text(max_size=30) | st.lists(st.sampled_from(_PIECES), max_size=12).map("".join))
def test_every_reading_is_canonical(text):
    for reading in read_dates(text):
        first, last = date_span(reading)
        assert first <= last
        assert read_dates(reading) == [reading]
