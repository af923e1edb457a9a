"""The paper's rule-based baselines. All take folded texts and give offsets into the long one."""

from collections.abc import Callable

Rule = Callable[[str, str, str], list[int] | None]


def _starts_word(long: str, position: int, delimiters: str) -> bool:
    return position == 0 or long[position - 1] in delimiters


def _take_forward(short: str, long: str, allowed: Callable[[int, int], bool]) -> list[int] | None:
    path: list[int] = []
    for position, character in enumerate(long):
        if character == short[len(path)] and allowed(len(path), position):
            path.append(position)
            if len(path) == len(short):
                return path
    return None


def backward(short: str, long: str, delimiters: str) -> list[int] | None:
    """Schwartz and Hearst: greedy from the right; the first letter must start a word."""
    path: list[int] = []
    for position in reversed(range(len(long))):
        k = len(short) - 1 - len(path)
        if long[position] == short[k] and (k > 0 or _starts_word(long, position, delimiters)):
            path.append(position)
            if k == 0:
                return path[::-1]
    return None


def forward(short: str, long: str, delimiters: str) -> list[int] | None:
    """Greedy from the left; the first letter must start a word."""
    return _take_forward(short, long, lambda k, at: k > 0 or _starts_word(long, at, delimiters))


def initials(short: str, long: str, delimiters: str) -> list[int] | None:
    """Every letter starts a word; words may be passed over."""
    return _take_forward(short, long, lambda _, at: _starts_word(long, at, delimiters))


def _initials_or(fallback: Rule) -> Rule:
    return lambda short, long, delimiters: (
        initials(short, long, delimiters) or fallback(short, long, delimiters)
    )


RULES: dict[str, Rule] = {
    "shb": backward,
    "shf": forward,
    "im": initials,
    "shb-im": _initials_or(backward),
    "shf-im": _initials_or(forward),
}
