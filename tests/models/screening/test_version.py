import shutil
import subprocess
import sys

import pytest

from acrostream.models.screening import version
from acrostream.models.screening.parsing import weights
from acrostream.models.text import version as text_version
from support.data import REPOSITORY

DATA = [
    path.relative_to(REPOSITORY)
    for folder in ("models/text/data", "models/screening/parsing/data")
    for path in sorted((REPOSITORY / folder).iterdir())
]
# One process hashes a copy of the package for each edit, importing the copy afresh.
HASH_COPIES = """
import importlib, sys
for name in sys.argv[1:]:
    print(importlib.import_module(f"{name}.models.screening.version").matching_version())
"""


def fresh_version():
    return version.matching_version.__wrapped__()


def test_the_version_is_pinned(monkeypatch):
    """A new value rescreens every kept customer. Change it here only if results can change."""
    monkeypatch.setattr(text_version, "version", lambda library: "1")
    monkeypatch.setattr(text_version.unicodedata, "unidata_version", "1")
    assert fresh_version()[:16] == "b6dff5db5972d209"


@pytest.mark.parametrize("library", ["anyascii", "pycountry"])
def test_another_version_of_a_library_changes_it(library, monkeypatch):
    before, installed = fresh_version(), text_version.version
    monkeypatch.setattr(
        text_version, "version", lambda name: "0" if name == library else installed(name)
    )
    assert fresh_version() != before


def test_every_table_of_weights_is_hashed():
    tables = [value for name, value in vars(weights).items() if name.isupper() and name != "TABLES"]
    assert sorted(map(id, tables)) == sorted(map(id, weights.TABLES.values()))


def test_an_entry_in_any_data_file_changes_it_and_a_comment_does_not(tmp_path):
    def copy(name, files, line):
        ignored = shutil.ignore_patterns("alignment", "expansion", "__pycache__")
        for folder in ("schemas", "models"):
            shutil.copytree(REPOSITORY / folder, tmp_path / name / folder, ignore=ignored)
        for file in files:
            path = tmp_path / name / file
            path.write_text(f"{line}\n{path.read_text('utf-8')}", "utf-8")
        return name

    entries = {".toml": "more = 1", ".txt": "77, Ж"}
    copies = [copy("commented", DATA, "# A comment")]
    copies += [copy(f"edit_{file.stem}", [file], entries[file.suffix]) for file in DATA]
    command = [sys.executable, "-c", HASH_COPIES, *copies]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    commented, *edited = ran.stdout.split()
    assert commented == fresh_version()
    assert len({commented, *edited}) == 1 + len(DATA)
