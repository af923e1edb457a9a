"""The part of a document that stands for it, as an example or as a question."""

import re
from bisect import bisect_right
from collections.abc import Iterable

SECTION_BREAK = "\f"
"""Parts the sections of a context. A passage never holds one."""

_WHOLE_CHARS = 2_400
_SECTION_CHARS = 800
_SECTIONS = 3
_LAST_BREAK = re.compile(r".*(?:\n|[.!?] )", re.DOTALL)


class Contexts:
    """A short text is its own context. A long one gives its opening and the mentions' sections.

    Sections are fixed, so acronyms share them, and the work on a document is bounded by its size.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._bounds = [0]
        while len(text) > _WHOLE_CHARS and len(text) - self._bounds[-1] > _SECTION_CHARS:
            middle, end = self._bounds[-1] + _SECTION_CHARS // 2, self._bounds[-1] + _SECTION_CHARS
            sentences = _LAST_BREAK.match(text, middle, end)
            self._bounds.append(
                sentences.end() if sentences else text.rfind(" ", middle, end) + 1 or end
            )
        self._bounds.append(len(text))

    @property
    def is_divided(self) -> bool:
        """Whether it matters where a mention is."""
        return len(self._bounds) > 2

    def around(self, offsets: Iterable[int]) -> str:
        """Return the context of the mentions that start at these offsets."""
        sections = {0}
        for offset in offsets:
            sections.add(bisect_right(self._bounds, offset, hi=len(self._bounds) - 1) - 1)
            if len(sections) == _SECTIONS:
                break
        return SECTION_BREAK.join(
            self._text[self._bounds[section] : self._bounds[section + 1]]
            for section in sorted(sections)
        )
