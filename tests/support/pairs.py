"""Invented acronyms and small models to go with them."""

import json
import random

WORDS = [
    "Amber",
    "Border",
    "Copper",
    "Delta",
    "Eastern",
    "Freight",
    "Granite",
    "Harbour",
    "Island",
    "Juniper",
    "Kestrel",
    "Lantern",
    "Marine",
    "Northern",
    "Orchard",
    "Pioneer",
    "Quarry",
    "River",
    "Summit",
    "Timber",
]


def invented_pairs(count, seed=0):
    """Acronyms of the first two letters of each word, with their positions."""
    chooser = random.Random(seed)
    for _ in range(count):
        words = chooser.sample(WORDS, 3)
        long = " ".join(words)
        positions = [long.index(word) + step for word in words for step in (0, 1)]
        yield {"short": "".join(w[:2] for w in words).upper(), "long": long, "positions": positions}


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path
