"""Named flat arrays as one file, which all processes of a host map and share."""

import mmap
import os
import struct
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
import orjson
from filelock import FileLock
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray
from xxhash import xxh3_128

Arrays = dict[str, NDArray[Any]]

PART_BYTES = 4 << 20
"""Files are read, written and stored in parts of about this size."""
_ALIGNMENT = 64
_CHECKSUM_BYTES = 16
_HEADER_SIZE = struct.Struct("<Q")
_MOST_UNUSED_BYTES = 1 << 30
_IN_USE_SECONDS = 3600


def to_parts(arrays: Arrays) -> Iterator[bytes]:
    """Yield a header, the arrays, and a checksum of both."""
    described = [(name, dtype_to_descr(one.dtype), one.shape) for name, one in arrays.items()]
    header, checksum, pending = orjson.dumps(described), xxh3_128(), bytearray()
    views = (np.ascontiguousarray(one).reshape(-1).view(np.uint8).data for one in arrays.values())
    for view in (_HEADER_SIZE.pack(len(header)) + header, *views):
        for start in range(0, len(view), PART_BYTES):
            pending += view[start : start + PART_BYTES]
            if len(pending) >= PART_BYTES:
                checksum.update(part := bytes(pending))
                yield part
                pending.clear()
        pending += bytes(-len(view) % _ALIGNMENT)
    checksum.update(pending)
    yield bytes(pending) + checksum.digest()


def _is_whole(parts: Iterable[bytes]) -> bool:
    checksum, tail = xxh3_128(), b""
    for part in parts:
        joined = memoryview(tail + part)
        checksum.update(joined[:-_CHECKSUM_BYTES])
        tail = bytes(joined[-_CHECKSUM_BYTES:])
    return checksum.digest() == tail


def _unpack(data: mmap.mmap | bytearray) -> Arrays:
    offset = _HEADER_SIZE.size + _HEADER_SIZE.unpack_from(data)[0]
    arrays: Arrays = {}
    for name, kind, shape in orjson.loads(data[_HEADER_SIZE.size : offset]):
        offset += -offset % _ALIGNMENT
        described: Any = kind if isinstance(kind, str) else [(*field,) for field in kind]
        arrays[name] = np.ndarray(shape, descr_to_dtype(described), data, offset)
        offset += arrays[name].nbytes
    return arrays


def from_parts(parts: Iterable[bytes]) -> Arrays | None:
    """Read arrays into this process's own memory; None if they are damaged."""
    data = bytearray()
    for part in parts:
        data += part
    return _unpack(data) if _is_whole([bytes(data)]) else None


class ArrayFolder:
    """Files by key. Any may be deleted at any time, also while it is mapped."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def _file(self, key: str) -> Path:
        return self._path / f"{xxh3_128(key.encode()).hexdigest()}.arrays"

    def read(self, key: str) -> Arrays | None:
        """Map a file, unless it is missing or damaged."""
        with suppress(OSError), self._file(key).open("rb") as file:
            if _is_whole(iter(lambda: file.read(PART_BYTES), b"")):
                with suppress(OSError):
                    os.utime(file.fileno())
                # Nothing writes to it, but numba would compile again for read-only arrays.
                return _unpack(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
        return None

    def write(self, key: str, parts: Iterable[bytes]) -> None:
        """Put a file in place whole, and clear old ones away."""
        self._prune()
        with NamedTemporaryFile(dir=self._path, suffix=".arrays", delete=False) as file:
            try:
                file.writelines(parts)
                file.flush()
                Path(file.name).replace(self._file(key))
            finally:
                Path(file.name).unlink(missing_ok=True)

    @contextmanager
    def turn(self, key: str) -> Generator[None]:
        """Let one process of the host at a time make a file. OSError: the folder is unusable."""
        self._path.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(self._file(key).with_suffix(".lock")):
            yield

    def _prune(self) -> None:
        with suppress(FileNotFoundError):  # Another process is at it too.
            files = [(path.stat(), path) for path in self._path.glob("*.arrays")]
            kept = 0
            for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
                kept += status.st_size
                if kept > _MOST_UNUSED_BYTES and status.st_mtime < time.time() - _IN_USE_SECONDS:
                    path.unlink()
                    path.with_suffix(".lock").unlink(missing_ok=True)
