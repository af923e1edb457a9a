"""Where the store is and how to sign in to it."""

from pathlib import Path

from pydantic import Field, SecretStr

from .base import EnvSettings


class StoreSettings(EnvSettings):
    """The address is a secret too, since a Redis URL may hold a password."""

    store: SecretStr | None = Field(
        default=None,
        description="`redis://…`, `rediss://…` or a SQLite path. "
        "Unset, a SQLite file in the user's data folder.",
    )
    store_password: SecretStr | None = Field(default=None, description="Redis password.")
    store_password_file: Path | None = Field(
        default=None, description="File that holds the Redis password."
    )
    store_ca_file: Path | None = Field(
        default=None, description="Certificate authority to trust for `rediss://`."
    )
    store_timeout: float = Field(default=10, gt=0, description="Seconds to wait for the store.")
