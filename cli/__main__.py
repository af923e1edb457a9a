"""Lets `python -m acrostream.cli` stand in for the command."""

from .main import main

main()
