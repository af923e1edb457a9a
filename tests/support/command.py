"""Run the acrostream command inside the test process, which spares an import of torch each time."""

import io
import json
import sys
from dataclasses import dataclass
from unittest import mock

import typer

from acrostream.cli import main
from acrostream.cli.command_tree import app


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]


def run(*arguments, stdin=b""):
    def stream(content=b"", errors="strict"):
        buffer = io.BufferedReader(io.BytesIO(content)) if content else io.BytesIO()
        return io.TextIOWrapper(buffer, "utf-8", errors, newline="", write_through=True)

    out, err = stream(), stream(errors="backslashreplace")
    argv = ["acrostream", *map(str, arguments)]
    status = 0
    with mock.patch.multiple(sys, argv=argv, stdin=stream(stdin), stdout=out, stderr=err):
        try:
            main.run()
        except SystemExit as stop:
            status = stop.code or 0
    return Outcome(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def check_command(words):
    """Parse a command line with the real parser, without running it."""
    assert words[0] == "acrostream"
    command, rest = typer.main.get_command(app), list(words[1:])
    while hasattr(command, "get_command"):
        command = command.get_command(None, rest.pop(0))
    command.make_context("acrostream", rest)
