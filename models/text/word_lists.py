"""Read the plain-text word lists that stand in `data/` folders."""

from pathlib import Path


def read_groups(path: Path) -> list[list[str]]:
    """Return each line's comma-separated entries. `#` starts a comment."""
    lines = (line.partition("#")[0] for line in path.read_text(encoding="utf-8").splitlines())
    return [[entry.strip() for entry in line.split(",")] for line in lines if line.strip()]


def read_words(path: Path) -> frozenset[str]:
    """Return every word of a file, in upper case."""
    return frozenset(" ".join(" ".join(group) for group in read_groups(path)).upper().split())
