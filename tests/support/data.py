"""Find the public benchmark data, which is not part of the repository."""

import os
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
DATA = Path(os.environ.get("ACROSTREAM_DATA") or REPOSITORY.parent / "shared" / "data")


def data_file(relative):
    """Return a benchmark file's path, or skip the test."""
    path = DATA / relative
    if not path.exists():
        pytest.skip(f"benchmark data is absent: set ACROSTREAM_DATA to a folder with {relative}")
    return path
