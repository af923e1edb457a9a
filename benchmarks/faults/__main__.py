"""Stream records and documents through two workers, inject faults, and account for every input."""

import argparse
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from itertools import cycle, islice

import orjson

from ..stack import running_stack
from .injections import FAULTS, Scene
from .traffic import Traffic, add_data_option, endless, listed

_RECORDS_PER_DOCUMENT = 20
_RECORDS_PER_BAD_VALUE = 1000
_FAULT_SECONDS = 5


def main() -> None:
    """Print one JSON object. Exit status 1 if an input was lost or repeats disagree."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--faults", type=int, default=2 * len(FAULTS))
    parser.add_argument("--seed", type=int, default=1)
    add_data_option(parser)
    arguments = parser.parse_args()
    draw = random.Random(arguments.seed)
    plan = list(islice(cycle(draw.sample(FAULTS, len(FAULTS))), arguments.faults))
    draw.shuffle(plan)
    customers = enumerate(islice(endless(arguments.data, "customers"), arguments.records), 1)
    documents = endless(arguments.data, "documents")
    share = -(-arguments.records // (2 * len(plan) + 1))
    started = time.monotonic()

    with running_stack(listed(arguments.data)) as stack:
        traffic = Traffic(stack)

        def send_share() -> None:
            for number, customer in islice(customers, share):
                traffic.send(stack.topics.customer_records, customer)
                if number % _RECORDS_PER_DOCUMENT == 0:
                    traffic.send(stack.topics.documents, next(documents))
                if number % _RECORDS_PER_BAD_VALUE == 0:
                    traffic.send(stack.topics.customer_records, {"id": f"nameless-{number}"})

        def settle() -> None:
            traffic.flush()
            stack.wait(lambda: traffic.uncommitted() == 0, "the workers to catch up")
            stack.wait_until_ready()

        for _ in range(2):
            stack.add_worker()
        for number, fault in enumerate(plan, 1):
            settle()
            print(f"fault {number} of {len(plan)}: {fault.__name__}", file=sys.stderr)
            send_share()
            traffic.flush()
            # Strike while the workers are in the middle of that share.
            time.sleep(draw.uniform(0, 0.2))
            with contextmanager(fault)(Scene(stack, traffic, draw)):
                send_share()
                time.sleep(draw.uniform(0.5, 1) * _FAULT_SECONDS)
        send_share()
        settle()
        report = traffic.account()
        audit = [sys.executable, "-m", "acrostream.cli", "reconcile"]
        agrees = subprocess.run(audit, stdout=subprocess.DEVNULL).returncode == 0
        report |= {
            "reconcile_agrees": agrees,
            "faults": dict(Counter(fault.__name__ for fault in plan)),
            "worker_restarts": stack.restarts,
            "seconds": round(time.monotonic() - started),
        }
    print(orjson.dumps(report).decode())
    sys.exit(1 if report["lost"] or report["disagreements"] or not agrees else 0)


if __name__ == "__main__":
    main()
