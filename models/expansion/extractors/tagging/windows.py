"""Cut a text of any length into the overlapping pieces that an encoder reads."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from ...trained.encoder import Encoder
from .tags import Words

_MOST_TOKENS = 192
_MARGIN = 1 / 6
"""The share of a window, at each end, that is only context for the words in its middle."""


class Window(NamedTuple):
    """An encoder's input. Every word of a text is tagged by exactly one window."""

    ids: list[int]
    shapes: list[int]
    words: range
    heads: list[int]
    """For each of `words`, the place of its first token in `ids`."""


def windows(words: Words, encoder: Encoder) -> list[Window]:
    """Return none for a text that gives no tokens."""
    encoding = encoder.tokenizer.encode(words.text, add_special_tokens=False)
    ids: list[int] = encoding.ids
    if not ids or not words:
        return []
    offsets: list[tuple[int, int]] = encoding.offsets
    ends = [end for _, end in offsets]
    # The tokenizer drops some characters. A word of those alone borrows the next token.
    heads = [min(bisect_right(ends, start), len(ids) - 1) for start in words.starts]
    shapes = [words.shape(max(0, bisect_left(words.starts, end) - 1)) for end in ends]
    opening, closing = encoder.brackets()
    size = min(_MOST_TOKENS, encoder.most_tokens) - len(opening) - len(closing)
    margin = int(_MARGIN * size)
    found: list[Window] = []
    done = 0
    while done < len(ids):
        start = max(0, done - margin)
        stop = min(start + size, len(ids))
        until = stop if stop == len(ids) else stop - margin
        if own := range(bisect_left(heads, done), bisect_left(heads, until)):
            found.append(
                Window(
                    [*opening, *ids[start:stop], *closing],
                    [0] * len(opening) + shapes[start:stop] + [0] * len(closing),
                    own,
                    [heads[word] - start + len(opening) for word in own],
                )
            )
        done = until
    return found
