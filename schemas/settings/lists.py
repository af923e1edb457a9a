"""How files are read, and how watchlists are fetched and kept."""

import codecs
import json
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field, SecretStr, field_validator
from pydantic_settings import NoDecode

from .base import EnvSettings


def _from_json(value: object) -> object:
    """Left to pydantic-settings, a slip would end in a traceback."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        raise ValueError('is not JSON; write it as {"name": "https://…"}') from None


class FileSettings(EnvSettings):
    """For customer files, lists and documents alike."""

    file_encoding: str | None = Field(
        default=None,
        description="Encoding of input files that are not Unicode, such as `cp1251`. "
        "Unset, it is detected.",
    )

    @field_validator("file_encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        if name is None:
            return None
        try:
            "a".encode(name)
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding; try cp1252 or cp1251") from None
        return codecs.lookup(name).name


class ListSettings(EnvSettings):
    """Addresses are secrets, since a publisher's token is part of them."""

    list_max_shrink: float = Field(
        default=0.2,
        ge=0,
        le=1,
        description="Share of its entries or names that a list may lose without `--force`.",
    )
    list_history: int = Field(
        default=10, ge=1, le=100, description="Earlier watchlist versions kept for rollback."
    )
    list_urls: Annotated[dict[str, SecretStr], NoDecode, BeforeValidator(_from_json)] = Field(
        default_factory=dict[str, SecretStr],
        description="JSON object of list names and addresses, for mirrors and further lists.",
    )
    list_eu_token: SecretStr | None = Field(
        default=None, description="Token for the EU's list, in place of the public one."
    )
    list_timeout: float = Field(
        default=120, gt=0, description="Seconds that a publisher may stay silent."
    )
    list_deadline: float = Field(
        default=1800, gt=0, description="Seconds that one download of one file may take."
    )
    list_attempts: int = Field(default=5, ge=1, description="Tries for each download.")
    list_retry_wait: float = Field(
        default=2, ge=0, description="Seconds before the second try; it doubles each time."
    )
    list_user_agent: str = Field(
        default="acrostream", pattern=r"^[ -~]+$", description="`User-Agent` sent to publishers."
    )
    list_ca_file: Path | None = Field(
        default=None, description="Certificate authority to trust for a mirror."
    )
