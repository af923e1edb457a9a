"""Find a file's encoding from its bytes."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import BinaryIO

import chardet

UNDECODED = (
    "holds bytes that are not valid in the file's encoding; "
    "save it as UTF-8, or set ACROSTREAM_FILE_ENCODING"
)
MIN_CONFIDENCE = 0.01
"""Names are not prose, so even a right guess may get little more than this."""

_USUAL = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "iso8859-1", "cp1250", "iso8859-2", "cp1254", "cp1257", "mac-roman", "cp850"),
    *("cp852", "cp1251", "koi8-r", "cp866", "iso8859-5", "cp1253", "cp1255", "cp1256", "cp874"),
    *("gb18030", "cp932", "euc-jp", "cp949", "cp950"),
)
_SAMPLE_LINES, _LINE_BYTES = 200, 256
_BLOCK_BYTES = 64 * 1024
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


def detect_encoding(stream: BinaryIO, encoding: str | None = None) -> tuple[str, float]:
    """Return an encoding and the confidence in it. `encoding` is that of text not in Unicode."""
    # The first accent may come last, and lines of plain ASCII would outweigh it.
    found = chardet.detect(
        b"".join(islice(_telling_lines(stream), _SAMPLE_LINES)),
        include_encodings=_USUAL,
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
    )
    name = found["encoding"] or "ascii"
    if encoding and not name.startswith("utf"):
        return encoding, 1
    return name.replace("ascii", "utf-8"), found["confidence"]


def _telling_lines(stream: BinaryIO) -> Iterator[bytes]:
    """A file may be all ASCII, so it is passed over by blocks of whole lines."""
    while block := stream.read(_BLOCK_BYTES):
        begun = len(block) - block.rfind(b"\n") - 1
        block += stream.readline(-begun % _LINE_BYTES)
        if _shows_encoding(block) or b"<?xml" in block:
            lines = iter(partial(io.BytesIO(block).readline, _LINE_BYTES), b"")
            yield from filter(_shows_encoding, lines)


def _shows_encoding(line: bytes) -> bool:
    """UTF-16 and UTF-32 show in zero bytes. XML and HTML may declare theirs."""
    return not line.isascii() or 0 in line or line.startswith(b"<?xml") or b"charset=" in line


def decode_text(data: bytes, *, encoding: str | None = None) -> str:
    """Decode a whole page by the best guess. Bytes that do not fit it become U+FFFD."""
    return data.decode(detect_encoding(io.BytesIO(data), encoding)[0], errors="replace")


def has_undecoded_bytes(text: str) -> bool:
    """Say whether text read with `surrogateescape` held bytes that its encoding does not have."""
    return not text.isascii() and _ESCAPED_BYTE.search(text) is not None
