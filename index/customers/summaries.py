"""The few bytes for each customer that a list change reads, in place of the whole row."""

import struct
import zlib
from typing import NamedTuple, Self

_FORMAT = 1
_HEAD = struct.Struct("<B32sI")


def entry_hash(list_name: str, entity_id: str) -> int:
    """Stand for a list entry. A collision only has one more customer screened."""
    return zlib.crc32(f"{list_name}\0{entity_id}".encode())


class Summary(NamedTuple):
    """With an empty `model_version` it says nothing, so any change selects the customer."""

    model_version: str = ""
    entries: tuple[int, ...] = ()
    """The entries that the customer alerts on."""
    sketch: bytes = b""
    """The customer as that model searches it."""

    def to_bytes(self) -> bytes:
        """Return the value to store."""
        head = _HEAD.pack(_FORMAT, self.model_version.encode(), len(self.entries))
        return head + struct.pack(f"<{len(self.entries)}I", *self.entries) + self.sketch

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        """Read a stored value. It is a cache, so one that cannot be read counts as empty."""
        try:
            version, model, count = _HEAD.unpack_from(stored)
            entries = struct.unpack_from(f"<{count}I", stored, _HEAD.size) if count else ()
            if version == _FORMAT:
                return cls(model.rstrip(b"\0").decode(), entries, stored[_HEAD.size + 4 * count :])
        except (struct.error, UnicodeDecodeError):
            pass
        return cls()
