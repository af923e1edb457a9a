"""Watch one worker's memory while it works off a backlog."""

import argparse
import sys
from itertools import islice

import orjson
import psutil

from ..stack import running_stack
from .traffic import Traffic, add_data_option, endless, listed

_WARM_UP_RECORDS = 10_000


def main() -> None:
    """Print one JSON object, with the highest resident memory in each tenth of the backlog."""
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.faults.backlog", description=__doc__
    )
    parser.add_argument("--records", type=int, default=1_000_000)
    add_data_option(parser)
    arguments = parser.parse_args()
    customers = endless(arguments.data, "customers")

    with running_stack(listed(arguments.data)) as stack:
        traffic = Traffic(stack)

        def send(count: int) -> None:
            for customer in islice(customers, count):
                traffic.send(stack.topics.customer_records, customer)
            traffic.flush()

        # Written before the worker starts, which is how a backlog is met after an outage.
        send(_WARM_UP_RECORDS + arguments.records)
        worker = psutil.Process(stack.add_worker().process.pid)
        stack.wait(lambda: traffic.uncommitted() <= arguments.records, "the warm-up")
        cpu_before, left_before = sum(worker.cpu_times()[:2]), traffic.uncommitted()
        peaks: list[int] = []

        def has_come_down_to(left: float) -> bool:
            peaks[-1] = max(peaks[-1], round(worker.memory_info().rss / 1e6))
            return traffic.uncommitted() <= left

        for tenth in range(9, -1, -1):
            peaks.append(0)
            left = arguments.records * tenth / 10
            stack.wait(lambda left=left: has_come_down_to(left), "the backlog")
            print(f"{left:,.0f} records left, {peaks[-1]} MB", file=sys.stderr)
        cpu_seconds = sum(worker.cpu_times()[:2]) - cpu_before
    report = {
        "records": arguments.records,
        "resident_mb_by_tenth": peaks,
        "records_per_cpu_second": round(left_before / max(cpu_seconds, 0.01)),
    }
    print(orjson.dumps(report).decode())


if __name__ == "__main__":
    main()
