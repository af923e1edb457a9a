"""The optional language model that labels training pairs."""

from pathlib import Path

from pydantic import Field, SecretStr

from .base import EnvSettings


class LabellerSettings(EnvSettings):
    """The key is a setting rather than an option, to keep it out of shell history."""

    llm_api_key: SecretStr | None = Field(
        default=None, description="Key sent to the address of `train clsl --llm-url`."
    )
    llm_api_key_file: Path | None = Field(default=None, description="File that holds that key.")
