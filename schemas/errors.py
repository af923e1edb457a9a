"""Failures that have a cause a user can act on. Messages never quote customer data."""

from pydantic import ValidationError


class AcrostreamError(Exception):
    """Base of every expected failure; commands print its message and exit with status 1."""


class InputError(AcrostreamError, ValueError):
    """The input is wrong, and trying again will not help."""


class SettingsError(AcrostreamError):
    """A setting or option has a value that cannot be used."""


class ModelError(AcrostreamError):
    """A model or device is missing or unusable."""


class StoreError(AcrostreamError):
    """The store holds something that cannot be used, or refuses us."""


class StoreUnavailableError(StoreError):
    """The store cannot be reached now. Wait and retry; the input is not at fault."""


class NoWatchlistError(AcrostreamError):
    """There is no list fit to screen against, so no record may be called clear."""


def describe_invalid(error: ValidationError) -> str:
    """Name the fields at fault and why, leaving out their values."""
    problems = [
        f"{'.'.join(map(str, problem['loc'])) or 'input'}: "
        f"{problem['msg'].removeprefix('Value error, ')}"
        for problem in error.errors(include_input=False, include_url=False)[:5]
    ]
    return "; ".join(problems)
