"""Where the HTTP API listens, who may call it, and how much it takes on."""

from pathlib import Path

from pydantic import Field, SecretStr

from .. import limits
from .base import EnvSettings


class WebSettings(EnvSettings):
    """The address is ACROSTREAM_HOST, which workers use too."""

    http_port: int = Field(default=8000, ge=0, le=65535, description="Port of `acrostream serve`.")
    api_keys: SecretStr | None = Field(
        default=None,
        description="API keys as `NAME RIGHTS SECRET`, separated by `;`. "
        "The rights are `screen`, `review` or `screen,review`.",
    )
    api_keys_file: Path | None = Field(
        default=None, description="File that holds the API keys, one to a line."
    )
    http_max_body_bytes: int = Field(
        default=limits.MAX_MESSAGE_BYTES, ge=1, description="A larger request gets 413."
    )
    http_max_batch: int = Field(
        default=1000, ge=1, description="A request with more items gets 413."
    )
    http_max_queued: int = Field(
        default=10_000,
        ge=1,
        description="Items that may wait for each route before requests get 429. "
        "A document counts as one for each 1,000 characters.",
    )
