"""Inputs for the light worker, and the switches that make it misbehave."""

import random

from support.waiting import until


def records(count, prefix="c", seed=7):
    """About one in five of these is decided `match`."""
    draw = random.Random(seed)
    names = ["Listed", *["Fernhollow Garden Supplies"] * 4]
    return [{"id": f"{prefix}{number}", "name": draw.choice(names)} for number in range(count)]


class Fault:
    """Strikes whenever a worker meets `record`, until it is lifted."""

    def __init__(self, kind, folder):
        self._switch = folder / kind
        self._switch.touch()
        self.metadata = {kind: str(self._switch)}
        self.record = {"id": kind, "name": "Zelda Quillfeather", "metadata": self.metadata}

    def wait_until_reached(self):
        until(self._switch.with_suffix(".reached").exists, "the worker to reach the fault")

    def lift(self):
        self._switch.unlink()
