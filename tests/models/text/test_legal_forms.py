import pytest

from acrostream.models.text.legal_forms import legal_form_spans


@pytest.mark.parametrize(
    ("name", "forms"),
    [
        ("Kelvara d.o.o.", ["d.o.o"]),
        ("Kelvara D. O. O.", ["D. O. O"]),
        ('ООО "Келвара"', ["ООО"]),
        ("Kelvara, S.A. de C.V.", ["S.A. de C.V"]),
        ("Public Joint-Stock Company Kelvara", ["Public Joint-Stock Company"]),
        ("Aktsionernoye Obschestvo Kelvara", ["Aktsionernoye Obschestvo"]),
        ("Kelvara Aktiengeselschaft", ["Aktiengeselschaft"]),
        ("凯瓦拉有限公司", ["有限公司"]),
        ("N.A.S.A.", []),
        ("U.S.A. Trading", []),
        ("Incorporeal Limitless Coast", []),
    ],
)
def test_forms_are_found_however_they_are_written(name, forms):
    assert [name[start:end] for start, end in legal_form_spans(name)] == forms
