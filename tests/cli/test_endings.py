"""Ctrl-C, closed pipes and faults, in a real process."""

import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "acrostream.cli"]
HIDE_CURSOR, SHOW_CURSOR = b"\x1b[?25l", b"\x1b[?25h"


def heed_ctrl_c():
    """A test run that was started in the background passes the signal on as ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def in_place_of_a_command(body, **options):
    script = f"import signal, sys, time\nfrom acrostream.cli import main\n{body}\n"
    script += "main.run = command\nmain.main()"
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, preexec_fn=heed_ctrl_c, **options
    )


@pytest.mark.parametrize("arguments", [["--help"], ["reviews", "export", "--format", "csv"]])
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (1, b"")


def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("wb") as full:
        ended = subprocess.run([*COMMAND, "--version"], stdout=full, stderr=subprocess.PIPE)
    assert (ended.returncode, ended.stderr) == (1, b"error: No space left on device\n")


def test_ctrl_c_clears_the_bar_and_brings_the_cursor_back(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [*COMMAND, "screen", "-"], stdin=subprocess.PIPE, stderr=terminal, preexec_fn=heed_ctrl_c
    ) as waiting:
        shown = b""
        os.close(terminal)
        while b"Reading" not in shown:
            shown += os.read(screen, 4096)
        waiting.send_signal(signal.SIGINT)
        with pytest.raises(OSError, match="Input/output"):  # The terminal's end of file.
            while True:
                shown += os.read(screen, 4096)
    os.close(screen)
    assert waiting.returncode == -signal.SIGINT
    assert shown.rindex(SHOW_CURSOR) > shown.rindex(HIDE_CURSOR)
    assert b"Traceback" not in shown


def test_no_library_loads_before_ctrl_c_is_handled():
    body = "assert not {'typer', 'rich'} & set(sys.modules)\ndef command(): pass"
    assert in_place_of_a_command(body).returncode == 0


TURNED_INTO_ANOTHER_ERROR = """
def command():
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        raise ImportError("numpy failed to load") from None
"""
LOST_IN_A_FINALISER = """
class Finalised:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
def command():
    Finalised()
    for _ in range(3000):
        time.sleep(0.01)
    print("went on")
"""
WHILE_PYTHON_SHUTS_DOWN = """
import atexit
def command():
    atexit.register(signal.raise_signal, signal.SIGINT)
"""


@pytest.mark.parametrize(
    "body",
    [TURNED_INTO_ANOTHER_ERROR, LOST_IN_A_FINALISER, WHILE_PYTHON_SHUTS_DOWN],
    ids=["another error", "finaliser", "shutdown"],
)
def test_ctrl_c_is_quiet_wherever_it_arrives(body):
    ended = in_place_of_a_command(body)
    assert (ended.returncode, ended.stdout, ended.stderr) == (-signal.SIGINT, b"", b"")


def test_a_fault_of_ours_is_one_line_that_quotes_no_customer():
    body = "def command(): raise KeyError('Ilmar Dorvan')"
    ended = in_place_of_a_command(body)
    assert (ended.returncode, ended.stderr.count(b"\n")) == (1, 1)
    assert b"unexpected KeyError in command" in ended.stderr and b"Dorvan" not in ended.stderr
    asked = in_place_of_a_command(body, env={**os.environ, "PYTHONDEVMODE": "1"})
    assert b"Traceback" in asked.stderr
