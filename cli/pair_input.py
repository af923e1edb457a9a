"""Read pair files for a command, reporting the rows that are refused."""

from collections.abc import Iterator
from pathlib import Path

import typer

from ..index.files import RefusedRow
from ..index.pair_files import PairRow, read_pairs
from ..schemas.errors import InputError
from .output import EXIT_ROWS_REFUSED, remark


class PairInput:
    """The usable rows of some files."""

    def __init__(self, *paths: Path) -> None:
        self._paths = paths
        self._refused = 0

    def __iter__(self) -> Iterator[PairRow]:
        for path in self._paths:
            row = None
            for row in read_pairs(path, remark):
                if isinstance(row, RefusedRow):
                    self._refused += 1
                    remark(f"refused: {path}: {row}")
                else:
                    yield row
            if row is None:
                raise InputError(f"{path} holds no pairs")

    def exit_if_rows_were_refused(self) -> None:
        """End a command whose work is otherwise done."""
        if self._refused:
            remark(f"rows refused: {self._refused}")
            raise typer.Exit(EXIT_ROWS_REFUSED)
