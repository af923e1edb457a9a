"""What typesetting puts in the way of a definition: footnote marks, citations, links, hyphens."""

import re

from ...languages import Language
from ...passage import OffsetMap, Passage
from .letters import fit

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TARGET = (
    r"\((?:<[^<>\n]{1,400}>|(?>(?:[^()\s]|\([^()\s]{0,80}\)){1,400}))(?: \"[^\"\n]{0,120}\")?\)"
)
_NOT_SHORT_FORM = r"(?=\((?:[#<]|[^()\s]{0,200}(?:/[a-z/]|\.[a-z]{2})|[a-z_-]{4,40}\)\s))"
_AUTHOR = r"(?:see |cf\. |e\.g\.,? |v[ao]n |de )?[A-ZÀ-Þ][^()\[\]]{1,120}?"
_SOURCE = rf"{_AUTHOR}[ ,](?:19|20)\d\d[^()\[\]]{{0,40}}+"
_NOTE = r"\^\w{1,12}|(?:[Nn]ote |fn\.? ?)?\d{1,3}(?:[,;–-] ?\d{1,3}){0,8}|[a-z]|citation needed"
_BEFORE_BRACKET = r"(?=\s{0,40}[(\[])"
# Each branch opens with a plain character, so that the search skips ordinary text quickly.
_BRANCHES = (
    # Markup keeps the words of its one group.
    rf"\[(?P<link>[^\[\]]{{1,200}}+)\]{_NOT_SHORT_FORM}{_TARGET}",
    r"\[(?P<reference>[^\W\d][^\[\]]{2,200}+)\]\[(?:[a-z\d][\w -]{0,40})?\]",
    r"\*\*(?P<initial>\w{1,3})\*\*(?=\w)",
    r"\*(?<![\w*].)\*{0,2}(?P<starred>[^\s*][^*\n]{0,200}+)(?<! )\*{1,3}(?!\w)",
    r"\[\[(?:[^\[\]|\n]{1,200}+\|)?(?P<page>[^\[\]|\n]{1,200}+)\]\]",
    r"_(?<!\w.)_?(?P<underlined>[^\s_][^_\n]{0,200}+)(?<! )__?(?!\w)",
    r"`(?P<code>[^`\n]{1,200}+)`",
    # Footnote marks.
    rf"\[(?<=[^\s(-].)(?:{_NOTE})\](?![\w-])",
    rf"\((?<=[a-z]{{4}}.)\d{{1,2}}\){_BEFORE_BRACKET}",
    rf"\^(?<=[a-z]{{2}}.)\d{{1,3}}{_BEFORE_BRACKET}",
    r"\*(?<=[^\W\d]{2}.)\*{0,2}(?=[\s)])",
    rf"\[(?:{_NOTE})\](?=\))",
    r"<sup>(?<=[^\W\d]{3}.{5})[\d,\[\]]{1,12}</sup>",
    *(rf"{mark}{_BEFORE_BRACKET}" for mark in "§¶#"),
    *"†‡™®",
    *(
        rf"{digit}(?:(?<=[^\W\d]{{3}}.)|(?<=[.,)\"”].)|(?<= .)(?= ?\())"
        rf"(?:,?[{_RAISED}]){{0,8}}(?![\w⁺⁻])"
        for digit in _RAISED
    ),
    # Citations and addresses.
    rf"\[(?:{_NOTE}|{_SOURCE})\]{_BEFORE_BRACKET}",
    rf"\((?:{_SOURCE}|(?<=\w\. .)(?:19|20)\d\d[a-z]?|https?://[^()\s]{{1,400}}+)\){_BEFORE_BRACKET}",
    r"\\(?:cite[pt]?|footnote)\{[^{}]{1,200}+\}",
    # A quoted e-mail.
    r"\n(?P<quoted>(?: ?>){1,6})(?= )",
)
_CLUTTER = re.compile("|".join(_BRANCHES))
_SIGNS = "[*_`^\\#"
_AFTER_BRACKET = re.compile(r"\)(?: ?\(|\n)")
_DEFINES = re.compile(r"\([A-Z][\w&-]*[A-Z]s?[,;]? (?:19|20)\d\d\)")
_LINE_END_HYPHEN = re.compile(r"(\w+)- *\n\s*(?=(\w+)(-?))")
_NOTE_NUMBER = re.compile(r"(?<=[a-z]{4})\d{1,2}\Z")


def without_clutter(text: str) -> Passage:
    """Return the text as it is read aloud, with the way back to its offsets."""
    if not _may_have_clutter(text):
        return Passage(text)
    offsets, pieces, at, length = OffsetMap(), list[str](), 0, 0
    for start, end in sorted(_cuts(text, 0, len(text))):
        pieces.append(text[at:start])
        at, length = end, length + start - at
        offsets.record(length, 0, (start, end))
    return Passage("".join(pieces) + text[at:], (offsets,))


def _may_have_clutter(text: str) -> bool:
    """Looking for one character is many times quicker than looking for two."""
    if not text.isascii() or any(map(text.__contains__, _SIGNS)) or _AFTER_BRACKET.search(text):
        return True
    return ">" in text and ("\n>" in text or "<sup>" in text)


def _cuts(text: str, start: int, end: int) -> list[tuple[int, int]]:
    cuts: list[tuple[int, int]] = []
    for found in _CLUTTER.finditer(text, start, end):
        if found.lastgroup == "quoted":
            cuts.append(found.span("quoted"))
        elif found.lastgroup:
            first, last = found.span(found.lastgroup)
            cuts += [(found.start(), first), *_cuts(text, first, last), (last, found.end())]
        elif not _DEFINES.fullmatch(found.group()):
            cuts.append(found.span())
    return cuts


def mended(long: str, short: str, language: Language) -> str:
    """Join the words that a line end broke, and drop a footnote's number that lost its height."""
    if long[-1].isdigit() and short.isalpha():
        long = _NOTE_NUMBER.sub("", long)
    if "\n" not in long:
        return long
    taken = fit(short, long, language)[1]

    def join(broken: re.Match[str]) -> str:
        left, right, further = broken.groups()
        if right in language.conjunctions:  # "micro- and macro"
            return left + "- "
        own_hyphen = (
            not ((left[-1].islower() and right[0].islower()) or long.isupper())
            or left.lower() in language.hyphenated
            or (broken.end() in taken and not language.compounds)
            or (further and right in language.stop_words)
        )
        return left + "-" * bool(own_hyphen)

    return _LINE_END_HYPHEN.sub(join, long)
