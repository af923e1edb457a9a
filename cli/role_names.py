"""What `--only` chooses among."""

from enum import StrEnum


class RoleName(StrEnum):
    """The two halves of the service."""

    SCREENING = "screening"
    EXPANSION = "expansion"
