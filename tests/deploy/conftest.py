import os

import pytest

from deploy.services import ServiceError, find_program


@pytest.fixture(scope="session")
def program():
    """Find or install a program. Without it a test is skipped, except in CI."""

    def obtain(package):
        try:
            return str(find_program(package))
        except ServiceError as error:
            if os.environ.get("CI"):
                raise
            pytest.skip(str(error))

    return obtain
