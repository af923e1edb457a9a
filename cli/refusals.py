"""How a command reports the inputs that it passes over, and ends with status 3."""

import typer

from .output import remark

_EXIT_SOME_REFUSED = 3


class Refusals:
    """Call it with each row, file or id that is passed over, and `finish` at the end."""

    def __init__(self, verb: str = "refused") -> None:
        self.count = 0
        self._verb = verb

    def __call__(self, refusal: object) -> None:
        self.count += 1
        remark(f"{self._verb} {refusal}")

    def finish(self) -> None:
        """End the command with status 3 if anything was refused."""
        if self.count:
            remark(f"Done, except for {self.count:,} {self._verb}: see above.")
            raise typer.Exit(_EXIT_SOME_REFUSED)
