"""The places where a text uses a short form, each with the words round it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..passage import Span
from ..short_forms import singular

MOST_USES = 64
"""Of one short form in one text. It bounds the work on a document that repeats itself."""

_REACH = 400
# One letter before the stop is more often an initial or an abbreviation than a sentence's end.
_SENTENCE_END = re.compile(r"""(?<=\w\w[.!?])\s|(?<=[)"'][.!?])\s|\n\s*\n|\f""")


class Use(NamedTuple):
    """A mention, between the text before it and the text after."""

    before: str
    short: str
    after: str

    def sentence(self) -> "Use":
        """Keep only the mention's own sentence."""
        end = _SENTENCE_END.search(self.short + self.after, len(self.short))
        after = self.after[: end.start() - len(self.short)] if end else self.after
        return Use(_SENTENCE_END.split(self.before)[-1], self.short, after)


def uses_at(text: str, mentions: Sequence[Span]) -> list[Use]:
    """Return one use for each sentence that has a mention; of too many, an even sample."""
    firsts = [
        (start, end)
        for (start, end), (_, last_end) in zip(mentions, [(0, -_REACH), *mentions], strict=False)
        if start - last_end >= _REACH or _SENTENCE_END.search(text, last_end, start)
    ]
    step = max(1, -(-len(firsts) // MOST_USES))
    return [
        Use(text[max(0, start - _REACH) : start], text[start:end], text[end : end + _REACH])
        for start, end in firsts[::-step][::-1]
    ]


def mentioned(text: str, short: str) -> tuple[str, list[Span]]:
    """Find a short form as it is written or, failing that, in any case.

    A text that lacks it, as a glossary's description may, is returned with it in front.
    """
    pattern = _whole(re.escape(singular(short)) + "s?")
    found = list(re.finditer(pattern, text)) or re.finditer(pattern, text, re.IGNORECASE)
    mentions = [mention.span() for mention in found]
    return (text, mentions) if mentions else (f"{short} {text}", [(0, len(short))])


def undefined(text: str, short: str, long: str) -> str:
    """Put the short form in place of the long, as in a text that needs an answer."""
    own, spelled = re.escape(short), r"\s+".join(map(re.escape, long.split()))
    text = re.sub(_whole(spelled), lambda _: short, text, flags=re.IGNORECASE)
    return re.sub(rf"(?<!\w){own}\s?[(\[]{own}[)\]]", lambda _: short, text)


def _whole(pattern: str) -> str:
    return rf"(?<!\w){pattern}(?!\w)"
