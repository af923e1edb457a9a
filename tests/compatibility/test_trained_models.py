"""A technique that release 0.1.0 trained on an invented corpus. Never regenerate it."""

from pathlib import Path

from support.expanding import BANK, BANK_TEXT, RADIO, RADIO_TEXT, answers, fast


def test_a_model_in_format_1_still_answers():
    expander = fast(disambiguator="sbe", models_folder=Path(__file__).parent / "format-1/models")
    assert [answers(expander, text)["NRB"] for text in (BANK_TEXT, RADIO_TEXT)] == [BANK, RADIO]
