"""An invented corpus, and short ways to ask an Expander."""

import json

from acrostream.engine import Expander

_BANK = [
    "loans",
    "deposits",
    "mortgage",
    "branch",
    "account",
    "savings",
    "interest",
    "credit",
    "customers",
    "cashier",
]
_RADIO = [
    "antenna",
    "broadcast",
    "frequency",
    "licence",
    "stations",
    "transmitter",
    "signal",
    "listeners",
    "airwaves",
    "mast",
]

BANK, RADIO = "Norvale River Bank", "National Radio Board"
BANK_TEXT = "NRB raised the interest on savings, and customers moved deposits to its branch."
RADIO_TEXT = "NRB gave the stations a new frequency for their broadcast transmitter and antenna."


def corpus_rows():
    """Twelve documents that define NRB as a bank, and eight as a regulator of radio."""
    return [
        {
            "id": f"{long}-{n}",
            "text": f"The {long} (NRB) has " + " and ".join((words * 2)[n % 10 :][:6]),
        }
        for long, words, count in ((BANK, _BANK, 12), (RADIO, _RADIO, 8))
        for n in range(count)
    ]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def fast(*paths, **options):
    return Expander.from_files(*paths, **{"profile": "fast", **options})


def expansions(expander, text=None, **fields):
    body = {"text": text} if text is not None else {}
    return expander.expand([{"id": "d", **body, **fields}])[0].expansions


def answers(expander, text=None, **fields):
    return {found.short: found.long for found in expansions(expander, text, **fields)}
