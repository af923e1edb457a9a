"""Take out the markup that an export left in a field, behind which a name would not be found."""

import html
import re
from html.entities import html5

# Known tags only, since angle brackets also stand for quotes and hold mail addresses.
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?"""
_INLINE = re.compile(rf"</?(?:a|b|i|u|em|strong|span|font|sub|sup){_ATTRIBUTES}>", re.IGNORECASE)
_BREAK = re.compile(rf"</?(?:br|p|div){_ATTRIBUTES}>", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# With its semicolon only: a browser would also read the start of `Smith&copy shop`.
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z\d]{1,31}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")


def without_markup(text: str) -> str:
    """Remove HTML tags and terminal colours, and read entities such as `&amp;`."""
    if "<" not in text and "&" not in text and "\x1b" not in text:
        return text
    bare = _BREAK.sub(" ", _INLINE.sub("", _COLOUR.sub("", text)))
    return _ENTITY.sub(_read_entity, bare).strip()


def _read_entity(entity: re.Match[str]) -> str:
    known = entity[0][1] == "#" or entity[0][1:] in html5
    return html.unescape(entity[0]) if known else entity[0]
