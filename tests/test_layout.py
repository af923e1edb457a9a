"""Imports run one way, the public API is as documented, and `--help` stays light."""

import ast
import importlib.util
import inspect
import re
import subprocess
import sys
import tomllib

import pytest

from support.data import REPOSITORY

# Each folder, and those directly under it. It may also import what they may.
LAYERS = {
    "schemas": [],
    "models/jit": [],
    "models/text": ["schemas"],
    "models": ["models/jit", "models/text"],
    "models/alignment": ["models"],
    "models/languages": ["models/jit", "models/text"],
    "models/screening/parsing": ["models/languages"],
    "models/screening/words": ["models/screening/parsing"],
    "models/screening/acronyms": ["models/screening/parsing", "models/alignment"],
    "models/screening/signals": ["models/screening/acronyms"],
    "models/screening/index": ["models/screening/words", "models/screening/signals"],
    "models/screening": ["models/screening/index"],
    "models/mentions": ["models/screening/parsing", "models/expansion"],
    "models/corporate": ["models/screening"],
    "models/expansion": ["models/alignment"],
    "readers": ["models/screening", "models/expansion"],
    "storage": ["models/corporate", "models/expansion"],
    "engine/runtime": ["schemas"],
    "engine/lists": ["readers", "storage", "engine/runtime"],
    "engine/screening": ["readers", "storage", "engine/runtime"],
    "engine/monitoring": ["engine/screening"],
    "engine/expansion": ["engine/screening", "models/mentions"],
    "engine": ["engine/lists", "engine/monitoring", "engine/expansion"],
    "evaluation": ["engine"],
    "telemetry": ["engine"],
    "streams": ["telemetry"],
    "web": ["telemetry"],
    "cli": ["evaluation", "streams", "web"],
}
INSTALLED = [folder for folder in LAYERS if "/" not in folder]


def layer_of(path):
    return max((layer for layer in LAYERS if f"{path}/".startswith(f"{layer}/")), key=len)


def may_import(layer):
    return {layer}.union(*map(may_import, LAYERS[layer]))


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


@pytest.mark.parametrize("folder", INSTALLED)
def test_imports_run_one_way(folder):
    ours = [
        (layer_of(name.removeprefix("acrostream.").replace(".", "/")), path)
        for name, path in imports_of(folder)
        if name.startswith("acrostream.")
    ]
    assert ours
    assert [(layer, path) for layer, path in ours if layer not in may_import(layer_of(path))] == []


def test_every_installed_folder_has_a_layer_and_reaches_the_image():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))
    assert sorted(project["tool"]["setuptools"]["package-dir"].values()) == sorted(INSTALLED)
    copied = (REPOSITORY / ".dockerignore").read_text(encoding="utf-8").split()
    assert [folder for folder in INSTALLED if f"!{folder}" not in copied] == []


@pytest.mark.parametrize("folder", INSTALLED)
def test_installed_code_needs_nothing_that_is_left_behind(folder):
    left_behind = {"deploy", "benchmarks", "tests", "support", "examples"}
    assert [row for row in imports_of(folder) if row[0].split(".")[0] in left_behind] == []


def test_models_know_no_store_or_network():
    outside = {"redis", "sqlite3", "aiokafka", "faust", "httpx", "aiohttp", "socket"}
    assert [row for row in imports_of("models") if row[0].split(".")[0] in outside] == []


def documented_names():
    """Read the table of public names, with which the page opens."""
    page = (REPOSITORY / "docs/python-api.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(acrostream[.\w]+)` \|(.*)", page, re.MULTILINE)
    return {package: sorted(re.findall(r"`(\w+)`", names)) for package, names in rows}


def test_the_names_that_are_declared_public_are_those_of_the_manual():
    declaring = [
        ".".join(["acrostream", *path.relative_to(REPOSITORY).with_suffix("").parts])
        for folder in INSTALLED
        for path in (REPOSITORY / folder).rglob("*.py")
        if re.search(r"^__all__\b", path.read_text(encoding="utf-8"), re.MULTILINE)
    ]
    modules = [importlib.import_module(name.removesuffix(".__init__")) for name in declaring]
    assert {module.__name__: sorted(module.__all__) for module in modules} == documented_names()


@pytest.mark.parametrize("package", documented_names())
def test_each_public_name_has_a_docstring(package):
    module = importlib.import_module(package)
    # From the source, since a dataclass or a named tuple makes up a docstring of its own.
    definitions = [ast.parse(inspect.getsource(getattr(module, n))).body[0] for n in module.__all__]
    assert [one.name for one in definitions if not ast.get_docstring(one)] == []


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "acrostream.cli", "--help"]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in trace.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"torch", "numpy", "pydantic", "faust", "fastapi", "redis"}


@pytest.mark.parametrize(
    ("package", "name", "page"),
    [
        ("engine", "Screener", "python-api"),
        ("engine", "Expander", "python-api"),
        ("models.alignment", "Aligner", "alignment"),
    ],
)
def test_the_main_classes_show_only_what_the_manual_names(package, name, page):
    text = (REPOSITORY / f"docs/{page}.md").read_text(encoding="utf-8")
    members = vars(getattr(importlib.import_module(f"acrostream.{package}"), name))
    assert [one for one in members if not one.startswith("_") and f".{one}" not in text] == []


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 has, matches those wrongly. An atomic group does the same."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    sources = [path for folder in INSTALLED for path in (REPOSITORY / folder).rglob("*.py")]
    assert [path for path in sources if possessive.search(path.read_text(encoding="utf-8"))] == []


def files_that_match(pattern):
    sources = (path for folder in INSTALLED for path in (REPOSITORY / folder).rglob("*.py"))
    return {
        path.relative_to(REPOSITORY).as_posix()
        for path in sources
        if re.search(pattern, path.read_text(encoding="utf-8"))
    }


def test_only_entry_points_load_settings():
    making = files_that_match(r"\bSettings\(")
    library = {"engine/screener.py", "engine/expander.py"}
    assert {path for path in making if not path.startswith("cli/")} == library
    assert files_that_match(r"(?<!class )\b\w+Settings(\.load)?\(") == set()
