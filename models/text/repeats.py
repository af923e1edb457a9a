"""Repeat a part of a pattern without end, in little memory."""


def any_number_of(part: str) -> str:
    """Match `part` as often as it goes, and give nothing back.

    Python 3.11.2 matches a possessive group wrongly. An atomic group holds up to 240 bytes for each
    repeat until it closes, so the inner one closes often.
    """
    return f"(?>(?>(?:{part}){{1,256}})*)"
