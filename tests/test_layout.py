"""Imports run one way, and the command starts without its heavy libraries."""

import ast
import importlib.util
import subprocess
import sys

import pytest

from support.data import REPOSITORY

MAY_IMPORT = {
    "schemas": set(),
    "models": {"schemas"},
    "index": {"schemas", "models"},
    "engine": {"schemas", "models", "index"},
    "streams": {"schemas", "models", "index", "engine"},
    "web": {"schemas", "models", "index", "engine"},
    "cli": {"schemas", "models", "index", "engine", "streams", "web"},
}


def imported_by(path):
    package = ".".join(["acrostream", *path.relative_to(REPOSITORY).parent.parts])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def imports_of(folder):
    return {
        (name, str(path.relative_to(REPOSITORY)))
        for path in (REPOSITORY / folder).rglob("*.py")
        for name in imported_by(path)
    }


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    ours = [(name, path) for name, path in imports_of(folder) if name.startswith("acrostream.")]
    allowed = MAY_IMPORT[folder] | {folder}
    assert ours
    assert [(name, path) for name, path in ours if name.split(".")[1] not in allowed] == []


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_installed_code_needs_nothing_that_is_left_behind(folder):
    left_behind = {"deploy", "benchmarks", "tests", "support", "examples"}
    assert [row for row in imports_of(folder) if row[0].split(".")[0] in left_behind] == []


def test_models_know_no_store_or_network():
    outside = {"redis", "sqlite3", "aiokafka", "faust", "httpx", "aiohttp", "socket"}
    assert [row for row in imports_of("models") if row[0].split(".")[0] in outside] == []


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "acrostream.cli", "--help"]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in trace.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"torch", "numpy", "pydantic", "faust", "fastapi", "redis"}
