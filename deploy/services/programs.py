"""Find a program on PATH, or install it from conda-forge or Debian and say so."""

import fcntl
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path


class ServiceError(Exception):
    """A server could not be obtained or started."""


@dataclass(frozen=True)
class Package:
    """Where a program comes from."""

    program: str
    conda: str
    debian: str
    fit: Callable[[Path], bool] = lambda _: True
    """Says whether a copy of the program is new enough."""
    relocatable: bool = False
    """Debian's package works when merely unpacked, which needs no root."""
    debian_parts: tuple[str, ...] = ()
    """Packages that its links point into, which must be unpacked beside it."""


def say(message: str) -> None:
    """Tell the user what is happening."""
    print(message, file=sys.stderr, flush=True)


def run(
    command: Sequence[str | Path], *, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> str:
    """Run a command to its end and return what it printed."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise ServiceError(f"{command[0]} failed:\n{done.stdout[-2000:]}")
    return done.stdout


@contextmanager
def download_cache() -> Generator[Path]:
    """Hold the folder of downloads, which all checkouts share, against other processes."""
    folder = user_cache_path("acrostream") / "services"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / "lock").open("w")
    except OSError:
        folder = Path(tempfile.gettempdir()) / f"acrostream-services-{os.getuid()}"
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.lstat().st_uid != os.getuid():
            raise ServiceError(f"{folder} is another user's: set XDG_CACHE_HOME") from None
        lock = (folder / "lock").open("w")
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder


def find_program(package: Package) -> Path:
    """Return the program's path, installing it first if need be."""
    if found := _look_for(package, None):
        return found
    with download_cache() as cache:
        prefix = cache / package.program
        if found := _look_for(package, prefix / "bin"):
            return found
        failures: list[str] = []
        for install in (_from_conda_forge, _from_debian, _unpacked_from_debian):
            try:
                install(package, prefix)
            except ServiceError as error:
                failures.append(str(error))
            if found := _look_for(package, prefix / "bin") or _look_for(package, None):
                return found
    advice = (
        f"cannot find or install a recent enough {package.program}. Install it yourself (Debian: "
        f"{package.debian}, conda-forge: {package.conda}), or put micromamba or conda on PATH."
    )
    raise ServiceError("\n".join([advice, *failures]))


def _look_for(package: Package, folder: Path | None) -> Path | None:
    found = shutil.which(package.program, path=folder)
    try:
        return Path(found) if found and package.fit(Path(found)) else None
    except (OSError, ServiceError):
        return None


def _from_conda_forge(package: Package, prefix: Path) -> None:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda:
        say(f"Installing {package.conda} from conda-forge into {prefix}")
        shutil.rmtree(prefix, ignore_errors=True)
        channel = ["--override-channels", "--channel", "conda-forge"]
        run(
            [conda, "create", "--yes", "--quiet", "--prefix", prefix, *channel, package.conda],
            env={"MAMBA_ROOT_PREFIX": str(prefix.parent / "mamba")},
        )


def _from_debian(package: Package, _prefix: Path) -> None:
    if shutil.which("apt-get") and os.geteuid() == 0:
        say(f"Installing Debian's {package.debian} with apt-get")
        run(["apt-get", "update"])
        run(
            ["apt-get", "install", "--yes", "--no-install-recommends", package.debian],
            env={"DEBIAN_FRONTEND": "noninteractive"},
        )


def _unpacked_from_debian(package: Package, prefix: Path) -> None:
    if not (package.relocatable and shutil.which("apt-get")):
        return
    say(f"Unpacking Debian's {package.debian} into {prefix}")
    shutil.rmtree(prefix, ignore_errors=True)
    (prefix / "bin").mkdir(parents=True)
    plan = run(["apt-get", "install", "--simulate", "--no-install-recommends", package.debian])
    missing = re.findall(r"^Inst (\S+)", plan, re.MULTILINE)
    run(["apt-get", "download", *{package.debian, *package.debian_parts, *missing}], cwd=prefix)
    for archive in prefix.glob("*.deb"):
        run(["dpkg", "--extract", archive, prefix])
    libraries = shlex.quote(":".join(map(str, prefix.glob("usr/lib/*-linux-*"))))
    program = shlex.quote(str(prefix / "usr" / "bin" / package.program))
    launcher = prefix / "bin" / package.program
    launcher.write_text(f'#!/bin/sh\nLD_LIBRARY_PATH={libraries} exec {program} "$@"\n')
    launcher.chmod(0o755)
