"""Read HTML as text in one pass, keeping source offsets and what links say about their words.

Tree-building parsers give no offsets, and take quadratic time on deep nesting.
"""

import html
import re
from typing import NamedTuple

from ..text.repeats import any_number_of
from .passage import OffsetMap, Passage

_ATTRIBUTES = any_number_of(r"=\s*+(?:\"[^\"]*+\"|'[^']*+')|[^>]")
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)"
    rf"|<(/?)([a-zA-Z][^\s/>]*+)({_ATTRIBUTES})(?:>|\Z)"
    r"|<[!?/][^>]*+(?:>|\Z)"
    r"|&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});"
    r"|\s{2,}+|[\t\r\n\f]",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"([^\s=/]++)(?:\s*+=\s*+(?:\"([^\"]*+)\"|'([^']*+)'|(\S*+)))?")
_HIDDEN = {
    name: re.compile(f"</{name}(?![^\\s/>])", re.I) for name in ("script", "style", "template")
}
_BLOCKS = (
    "address article aside blockquote body caption dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 head header hr li main nav ol option p pre section summary "
    "table title tr ul"
)
# A term and its description, like two cells, stay on one line, where they read as a glossary.
_GAPS = {
    **{name: "\n\n" for block in _BLOCKS.split() for name in (block, f"/{block}")},
    **{"br": "\n", "/dt": "", "dd": "\t", "/td": "\t", "/th": "\t"},
}
_LINKS = ("a", "abbr", "acronym")
_MAX_LABEL_CHARS = 200


class Link(NamedTuple):
    """An `<a>`, `<abbr>` or `<acronym>` element."""

    tag: str
    label: str
    title: str
    href: str


def read_html(source: str) -> tuple[Passage, list[Link]]:
    """Return the text that a reader sees, and the links in it."""
    pieces: list[str] = []
    offsets = OffsetMap()
    opened: dict[str, tuple[int, str]] = {}
    closed: list[tuple[str, int, int, str]] = []
    at = length = 0
    while found := _MARKUP.search(source, at):
        if found.start() > at:
            pieces.append(source[at : found.start()])
            length += found.start() - at
        at, name = found.end(), (found[2] or "").lower()
        if name in _HIDDEN and not found[1]:
            end = _HIDDEN[name].search(source, at)
            at = end.start() if end else len(source)
        elif name in _LINKS and not found[1]:
            opened[name] = length, found[3]
        elif name in opened:
            start, attributes = opened.pop(name)
            closed.append((name, start, length, attributes))
        shown = _shown(found, pieces[-1][-1] if pieces else "\n")
        offsets.record(length, len(shown), (found.start(), at))
        if shown:
            pieces.append(shown)
            length += len(shown)
    text = "".join(pieces) + source[at:]
    links = [
        _link(name, text[start:end], attributes)
        for name, start, end, attributes in closed
        if end - start <= _MAX_LABEL_CHARS
    ]
    return Passage.of(text, offsets), links


def _shown(markup: re.Match[str], previous: str) -> str:
    if markup[2]:
        return _GAPS.get(markup[1] + markup[2].lower(), "")
    if markup[0][0] == "&":
        return html.unescape(markup[0])
    return "" if markup[0][0] == "<" or previous.isspace() else " "


def _link(tag: str, label: str, attributes: str) -> Link:
    values = {
        found[1].lower(): html.unescape(found[2] or found[3] or found[4] or "")
        for found in _ATTRIBUTE.finditer(attributes)
        # Python refuses to read a character reference of thousands of digits.
        if len(found[0]) < 4_000
    }
    label, title = (
        " ".join(Passage.of(raw).text.split()) for raw in (label, values.get("title", ""))
    )
    return Link(tag, label, title, values.get("href", "").strip())
