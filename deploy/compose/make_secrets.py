"""Give a new stack random passwords, and keep those that it already has."""

import argparse
import os
import secrets
from pathlib import Path


def _write(path: Path, text: str) -> None:
    # A half-written file must never be seen: to Redis, an empty password means none.
    draft = path.with_suffix(".new")
    with draft.open("w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    # Each image has its own user. What keeps a secret private is who mounts its volume.
    draft.chmod(0o644)
    draft.replace(path)


def _kept(path: Path, new: str) -> str:
    if not (path.exists() and path.read_text().strip()):
        _write(path, f"{new}\n")
        print(f"made {path}")
    return path.read_text().strip()


def make_secrets(root: Path) -> None:
    """Fill the folders `api`, `grafana` and `redis`, each of which is a volume."""
    _kept(root / "api" / "keys", f"admin screen,review {secrets.token_hex(24)}")
    _kept(root / "grafana" / "password", secrets.token_hex(16))
    password = _kept(root / "redis" / "password", secrets.token_hex(24))
    _write(root / "redis" / "redis.conf", f"requirepass {password}\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    make_secrets(parser.parse_args().folder)
