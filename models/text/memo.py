"""Remember what a function says of each word."""

from collections.abc import Callable
from typing import TypeVar

_Value = TypeVar("_Value")


class Memo(dict[str, _Value]):
    """Touches less memory than `lru_cache`, and so is quicker, but forgets all when it is full."""

    def __init__(self, function: Callable[[str], _Value], size: int = 131_072) -> None:
        self._function, self._size = function, size

    def __missing__(self, word: str) -> _Value:
        if len(self) >= self._size:
            self.clear()
        value = self[word] = self._function(word)
        return value
