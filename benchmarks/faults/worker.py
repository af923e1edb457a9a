"""`acrostream worker`, except that the engines fail on inputs whose metadata has `poison`.

It also freezes, with a batch in hand, on finding a file that FREEZES names in FAULTS_FOLDER.
"""

import os
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from acrostream.schemas.settings.groups import Settings
from acrostream.streams.roles import load_roles
from acrostream.streams.worker import run_worker

_Events = Callable[[Sequence[Any], Sequence[Any]], Any]
FREEZES = ("freeze_before_filing", "freeze_before_journalling")


def _freezable(file: Callable[[Sequence[Any]], Any]) -> Callable[[Sequence[Any]], Any]:
    def freeze_if_asked(name: str, outcomes: Sequence[Any]) -> None:
        with suppress(FileNotFoundError):
            if any(outcome.input and outcome.input.monitor for outcome in outcomes):
                Path(os.environ["FAULTS_FOLDER"], name).unlink()
                signal.raise_signal(signal.SIGSTOP)

    def further_messages(outcomes: Sequence[Any]) -> Any:
        freeze_if_asked(FREEZES[0], outcomes)
        messages = file(outcomes)
        freeze_if_asked(FREEZES[1], outcomes)
        return messages

    return further_messages


def _poisonable(events: _Events) -> _Events:
    def answer(inputs: Sequence[Any], origins: Sequence[Any]) -> Any:
        if any("poison" in given.metadata for given in inputs):
            raise RuntimeError("the model failed")
        return events(inputs, origins)

    return answer


if __name__ == "__main__":
    settings = Settings()
    roles: list[Any] = load_roles(["screening", "expansion"], settings)
    for role in roles:
        role.events, role.begin = _poisonable(role.events), _poisonable(role.begin)
    roles[0].further_messages = _freezable(roles[0].further_messages)
    run_worker(roles, settings)
