"""API keys: who holds each, and what it allows."""

import hashlib
import re
from typing import Literal, NamedTuple, get_args

from ..schemas.errors import SettingsError
from ..schemas.settings.base import read_secret
from ..schemas.settings.web import WebSettings

Right = Literal["screen", "review"]
RIGHTS: tuple[Right, ...] = get_args(Right)

_SHORTEST_SECRET = 16
_LONGEST_NAME = 200


class Caller(NamedTuple):
    """Where no keys are set, a caller has no name and every right."""

    name: str | None
    rights: tuple[Right, ...]


class Keys:
    """Secrets are looked up by their hashes, so the time taken tells nothing of them."""

    def __init__(self, settings: WebSettings) -> None:
        text = read_secret(settings.api_keys, settings.api_keys_file)
        lines = (line.strip() for line in (text or "").removeprefix("\ufeff").splitlines())
        entries = [one for line in lines if line[:1] != "#" for one in line.split(";")]
        self._callers: dict[bytes, Caller] = {}
        for number, entry in enumerate(filter(str.strip, entries), 1):
            self._add(f"API key {number}", entry.rsplit(None, 2))
        # An empty file is more likely a secret that failed to mount than a wish for no keys.
        if text is not None and not self._callers:
            raise SettingsError("API keys are set, but there is no key among them")

    @property
    def required(self) -> bool:
        """Whether callers must show a key."""
        return bool(self._callers)

    def caller(self, secret: str | None) -> Caller | None:
        """Return who holds a secret, or None if one is needed and this is not it."""
        if not self.required:
            return Caller(None, RIGHTS)
        return self._callers.get(_hashed(secret or ""))

    def _add(self, which: str, fields: list[str]) -> None:
        if len(fields) != 3:
            raise SettingsError(f"{which}: write NAME RIGHTS SECRET, such as `alice review 3f9c…`")
        name, rights, secret = fields[0].strip(), set(fields[1].split(",")), fields[2]
        if not rights <= set(RIGHTS):
            raise SettingsError(f"{which}: the rights are `screen`, `review` or `screen,review`")
        if len(secret) < _SHORTEST_SECRET or not re.fullmatch("[!-~]+", secret):
            raise SettingsError(
                f"{which}: a secret needs at least {_SHORTEST_SECRET} ASCII characters; "
                "make one with `openssl rand -hex 24`"
            )
        if len(name) > _LONGEST_NAME:
            raise SettingsError(f"{which}: a name has at most {_LONGEST_NAME} characters")
        if _hashed(secret) in self._callers:
            raise SettingsError(f"{which} has the secret of an earlier key")
        self._callers[_hashed(secret)] = Caller(name, tuple(r for r in RIGHTS if r in rights))


def _hashed(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()
