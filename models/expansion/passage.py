"""A document's text as the techniques read it, with the way back to the caller's offsets."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, field

from msgspec import Struct

Span = tuple[int, int]

# Same-length replacements, so that line ends and exotic spaces cost no offset bookkeeping.
_PLAIN = {
    **dict.fromkeys([*range(0x09), *range(0x0E, 0x20), 0x7F, 0xA0, 0x202F, 0x3000], " "),
    **dict.fromkeys(range(0x2000, 0x200B), " "),
    **dict.fromkeys([0x0B, 0x0C, 0x0D, 0x85, 0x2028, 0x2029], "\n"),
    **{0x2010: "-", 0x2011: "-", 0x2019: "'", 0xFF08: "(", 0xFF09: ")", 0x3BC: "µ"},
}
_UNUSUAL = re.compile(f"[{re.escape(''.join(map(chr, _PLAIN)))}]")
_CONTROLS = bytes(code for code in _PLAIN if code < 0x80)
_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff"
_LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆ"
_RESIZED = re.compile(
    f"\r\n|\u00ad *\r?\n *|[{_LIGATURES}]|\x1b\\[[0-9;]{{0,24}}m"
    f"|[{_INVISIBLE}]+|[^\\W\\d_][\u0300-\u036f]{{1,8}}"
)


@dataclass
class OffsetMap:
    """Remembers where a text was edited, to turn its offsets back into those of its source."""

    _starts: list[int] = field(default_factory=list[int])
    _edits: list[tuple[int, int, int]] = field(default_factory=list[tuple[int, int, int]])

    def record(self, start: int, length: int, source: Span) -> None:
        """Note that `length` characters at `start` replace a span. Call it from left to right."""
        self._starts.append(start)
        self._edits.append((start + length, *source))

    def source_span(self, span: Span) -> Span:
        """Return the part of the source that gave a span of at least one character."""
        if not self._edits:
            return span
        return self._source_of(span[0])[0], self._source_of(span[1] - 1)[1]

    def _source_of(self, offset: int) -> Span:
        nearest = bisect_right(self._starts, offset) - 1
        if nearest < 0:
            return offset, offset + 1
        end, source_start, source_end = self._edits[nearest]
        if offset < end:
            return source_start, source_end
        return source_end + offset - end, source_end + offset - end + 1


class Passage(Struct, frozen=True):
    """Text with `\\n` line ends, composed accents and no invisible characters or colour codes."""

    text: str
    maps: tuple[OffsetMap, ...] = ()

    @classmethod
    def of(cls, text: str, *earlier: OffsetMap) -> "Passage":
        """Clean a text. `earlier` are the maps of edits that it has already been through."""
        if text.isascii() and len(text.encode().translate(None, _CONTROLS)) == len(text):
            return cls(text, earlier)
        offsets, shrunk = OffsetMap(), 0

        def resize(found: re.Match[str]) -> str:
            nonlocal shrunk
            old = found.group()
            if old == "\r\n":
                new = "\n"
            elif old in _LIGATURES:
                new = unicodedata.normalize("NFKC", old)
            else:
                new = unicodedata.normalize("NFC", old) if old[0].isalnum() else ""
            offsets.record(found.start() - shrunk, len(new), found.span())
            shrunk += len(old) - len(new)
            return new

        if not text.isascii() or "\r" in text or "\x1b" in text:
            text = _RESIZED.sub(resize, text)
        if _UNUSUAL.search(text):
            text = text.translate(_PLAIN)
        return cls(text, (offsets, *earlier))

    def source_span(self, span: Span) -> Span:
        """Turn a span of `text` into a span of what the caller gave."""
        for offsets in self.maps:
            span = offsets.source_span(span)
        return span
