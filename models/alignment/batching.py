"""Run work on a device in length buckets, in smaller batches when its memory runs out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import torch

from ...schemas.errors import ModelError

_Result = TypeVar("_Result")


class Buckets:
    """Remembers for each width how many rows fit on the device."""

    def __init__(self, rows_at_first: Callable[[int], int]) -> None:
        self._rows_at_first = rows_at_first
        self._rows: dict[int, int] = {}

    def run(
        self, widths: Sequence[int], work: Callable[[list[int], int, int], Iterable[_Result]]
    ) -> list[_Result]:
        """Call `work(items, width, rows)` on items of one width, at most `rows` at a time."""
        by_width: dict[int, list[int]] = defaultdict(list)
        for item, width in enumerate(widths):
            by_width[width].append(item)
        results: dict[int, _Result] = {}
        for width, items in by_width.items():
            done = 0
            while done < len(items):
                rows = self._rows.setdefault(width, max(1, self._rows_at_first(width)))
                batch = items[done : done + rows]
                try:
                    with torch.inference_mode():
                        results.update(zip(batch, work(batch, width, rows), strict=True))
                    done += len(batch)
                except torch.OutOfMemoryError:
                    if rows == 1:
                        raise ModelError("the device has no memory left for one name") from None
                    self._rows[width] = rows // 2
                    torch.cuda.empty_cache()
        return [results[item] for item in range(len(widths))]
