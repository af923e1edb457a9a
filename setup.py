"""Find the packages under the folders that pyproject.toml maps into the acrostream namespace."""

import tomllib
from pathlib import Path

from setuptools import find_packages, setup

folders = tomllib.loads(Path("pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
nested = [f"{name}.{sub}" for name, folder in folders.items() for sub in find_packages(folder)]
setup(packages=[*folders, *nested])
