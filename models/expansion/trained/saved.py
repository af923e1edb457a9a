"""A trained technique as one safetensors file, with its settings as JSON in the header.

One file can be replaced in one step, so a reader finds the old model or the new, never a part.
"""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import orjson
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from ....schemas.errors import ModelError

FORMAT = 1

Arrays = dict[str, NDArray[Any]]

_HEADER = "acrostream"


def prefixed(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> Arrays:
    """Name the arrays of one part of a model, for `Saved.part` to find."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


@dataclass(frozen=True)
class Saved:
    """All that a technique learnt. `settings` holds only what JSON can."""

    settings: dict[str, Any]
    arrays: Arrays

    def part(self, prefix: str) -> Arrays:
        """Return the arrays that were `prefixed` so."""
        return {
            name.removeprefix(f"{prefix}."): array
            for name, array in self.arrays.items()
            if name.startswith(f"{prefix}.")
        }

    def fingerprint(self) -> str:
        """Hash all that can change a result."""
        digest = hashlib.sha256(orjson.dumps(self.settings, option=orjson.OPT_SORT_KEYS))
        for name, array in sorted(self.arrays.items()):
            digest.update(f"{name}{array.dtype}{array.shape}".encode())
            digest.update(array.tobytes())
        return digest.hexdigest()[:16]

    def write(self, path: Path, technique: str, training: Mapping[str, Any]) -> None:
        """Replace the file. `training` says how the model was made, for the record."""
        header = {
            "format": FORMAT,
            "technique": technique,
            "fingerprint": self.fingerprint(),
            "training": training,
            "settings": self.settings,
        }
        arrays = {name: np.asarray(array, order="C") for name, array in self.arrays.items()}
        unfinished = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            with unfinished.open("wb") as file:
                file.write(safetensors.numpy.save(arrays, {_HEADER: orjson.dumps(header).decode()}))
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)

    @classmethod
    def read(cls, path: Path, technique: str) -> tuple[Self, dict[str, Any]]:
        """Return the model and its header, or raise ModelError."""
        library: Any = safetensors
        try:
            with library.safe_open(path, "numpy") as file:
                header = orjson.loads(file.metadata()[_HEADER])
                if header["format"] > FORMAT:
                    raise ModelError(
                        f"{path} has format {header['format']}, and this release reads up to "
                        f"{FORMAT}; upgrade acrostream"
                    )
                names: list[str] = file.keys()
                saved = cls(header["settings"], {name: file.get_tensor(name) for name in names})
            if (header["technique"], header["fingerprint"]) == (technique, saved.fingerprint()):
                return saved, header
        except OSError as error:
            raise ModelError(f"cannot read {path}: {error.strerror or error}") from None
        except (ValueError, KeyError, TypeError, safetensors.SafetensorError):
            pass
        raise ModelError(
            f"{path} is damaged, or is no {technique} model; "
            f"run `acrostream train {technique} CORPUS...` again"
        )
