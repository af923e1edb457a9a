"""The word tables of the list readers."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def vocabulary(name: str) -> dict[str, Any]:
    """Read `data/NAME.toml`."""
    return tomllib.loads((files(__package__) / f"data/{name}.toml").read_text("utf-8"))
