"""Make pairs that align by chance, and recognise pairs that align in one way only."""

import random
from collections.abc import Sequence

_FOREIGN_TRIES = 200


def _earliest(short: str, long: str) -> list[int] | None:
    path = [-1]
    for letter in short:
        path.append(long.find(letter, path[-1] + 1))
        if path[-1] < 0:
            return None
    return path[1:]


def only_alignment(short: str, long: str) -> list[int] | None:
    """Return the alignment of folded texts if there is exactly one."""
    latest = [len(long) - 1 - at for at in reversed(_earliest(short[::-1], long[::-1]) or [])]
    return latest if latest == _earliest(short, long) else None


def random_subsequence(short: str, long: str, chooser: random.Random) -> str | None:
    """Make the paper's kind of negative: 3 to 7 letters in order that are not the real acronym."""
    letters = [character for character in long if character.isalpha()]
    size = min(chooser.randint(3, 7), len(letters))
    made = "".join(letters[k] for k in sorted(chooser.sample(range(len(letters)), size)))
    return None if made == short else made


def foreign_acronym(
    short: str, long: str, others: Sequence[str], chooser: random.Random
) -> str | None:
    """Find another name's real acronym that happens to be a subsequence."""
    candidates = (chooser.choice(others) for _ in range(_FOREIGN_TRIES))
    return next((other for other in candidates if other != short and _earliest(other, long)), None)
