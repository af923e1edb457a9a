"""Where the store is and how to sign in to it."""

from pathlib import Path

from pydantic import Field, SecretStr

from .base import EnvSettings


class StoreSettings(EnvSettings):
    """The address is a secret too, since a Redis URL may hold a password."""

    store: SecretStr | None = Field(
        default=None,
        description="`redis://…`, `redis+sentinel://…`, `redis+cluster://…` (`rediss` for TLS) or "
        "a SQLite path. "
        "Unset, a SQLite file in the user's data folder.",
    )
    store_password: SecretStr | None = Field(default=None, description="Redis password.")
    store_password_file: Path | None = Field(
        default=None, description="File that holds the Redis password."
    )
    store_ca_file: Path | None = Field(
        default=None, description="Certificate authority to trust for `rediss://`."
    )
    sentinel_password: SecretStr | None = Field(
        default=None, description="The Sentinels' own password."
    )
    sentinel_password_file: Path | None = Field(
        default=None, description="File that holds the Sentinels' password."
    )
    store_replicas: int | None = Field(
        default=None,
        ge=0,
        description="Redis replicas that must have each write. Unset, one if the primary has any.",
    )
    store_timeout: float = Field(default=10, gt=0, description="Seconds to wait for the store.")
    cache: Path | None = Field(
        default=None,
        description="Folder for this host's copies of the lists' indexes, which its processes "
        "share. Unset, one in the user's cache folder.",
    )
