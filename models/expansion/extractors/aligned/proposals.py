"""What a pattern hands to the choice of boundary."""

from typing import NamedTuple

REACH = 250
"""The most characters in a long form."""

MAY_BE_NAME = 1
"""The letters may be those of a translation, or in another order."""
MAY_FILL = 2
"""The limit is a bracket or the end of an entry, so a span that reaches it is likely."""

SHORT_START, SHORT_END, ANCHOR, LIMIT, FREEDOM = range(5)


class Proposal(NamedTuple):
    """A short form, and where its long form would be. Compiled code sees it as a row."""

    short_start: int
    short_end: int
    anchor: int
    """The offset at which the long form is fixed."""
    limit: int
    """The offset that it may not pass; below the anchor if it lies to the left."""
    freedom: int
    prior: float
