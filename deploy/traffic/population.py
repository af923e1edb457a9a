"""A fixed set of customers, so that endless traffic does not fill the store."""

import json
import random
import tomllib
from pathlib import Path
from typing import Any

import acrostream.cli

SAMPLES = Path(acrostream.cli.__file__).with_name("samples")

_NAMES: dict[str, list[str]] = tomllib.loads(
    (Path(__file__).parent / "data" / "names.toml").read_text(encoding="utf-8")
)
_CUSTOMERS = 2000
# Most of the bundled samples alert, so this sets the alert rate.
_SAMPLE_SHARE = 0.06
_MONITORED_SHARE = 0.1


def sample_rows(name: str) -> list[dict[str, Any]]:
    """Read one of the bundled JSON Lines files."""
    return [json.loads(line) for line in (SAMPLES / name).read_bytes().splitlines()]


def _invented(chance: random.Random) -> dict[str, Any]:
    part = {kind: chance.choice(choices) for kind, choices in _NAMES.items()}
    family = part["stems"] + part["endings"]
    if chance.random() < 0.5:
        name = f"{family} {part['trades']} {part['legal_forms']}".strip()
        return {"name": name, "type": "organization", "country": part["countries"]}
    born = str(chance.randint(1950, 2005))
    return {"name": f"{part['given']} {family}", "type": "person", "birth_date": born}


def customers() -> list[dict[str, Any]]:
    """Return the same records each time."""
    chance, samples = random.Random(0), sample_rows("customers.jsonl")
    return [
        (chance.choice(samples) if chance.random() < _SAMPLE_SHARE else _invented(chance))
        | {"id": f"sample-{number}", "monitor": chance.random() < _MONITORED_SHARE}
        for number in range(_CUSTOMERS)
    ]
