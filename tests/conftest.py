import os

import pytest
from hypothesis import settings

pytest_plugins = ["support.stores", "support.kafka", "support.registry", "support.workers"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_FOR_TESTS = ("ACROSTREAM_TEST_", "ACROSTREAM_DATA")

# A developer's own settings must never point a test at real topics or a real store.
for _name in list(os.environ):
    if _name.startswith("ACROSTREAM_") and not _name.startswith(_FOR_TESTS):
        del os.environ[_name]
# The console would keep a width that it found on import, whatever a test then sets.
os.environ.pop("COLUMNS", None)


@pytest.fixture(autouse=True)
def scratch_store(tmp_path, monkeypatch):
    monkeypatch.setenv("ACROSTREAM_STORE", str(tmp_path / "default-store.sqlite"))
    monkeypatch.setenv("ACROSTREAM_MODELS_FOLDER", str(tmp_path / "default-models"))
    monkeypatch.setenv("ACROSTREAM_CACHE", str(tmp_path / "default-cache"))
