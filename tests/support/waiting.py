"""Wait for a condition, never for a length of time."""

import time


def until(condition, what, seconds=180):
    """Return the condition's first true value. The deadline allows for a busy machine."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return value
