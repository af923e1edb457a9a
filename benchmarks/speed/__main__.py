"""Measure the product and its peers side by side. A missed target is shown, and is no failure."""

import argparse
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from . import avro, clsl, documents, logic_v2, redis_limit, scale, screening, worker
from .measuring import Figure, Inputs, in_new_process, report

PARTS: dict[str, Callable[[Inputs], Iterator[Figure]]] = {
    "screener": screening.against_rapidfuzz,
    "logic-v2": logic_v2.on_candidates,
    "pruning": screening.pruning,
    "quarter-million": partial(scale.beside_large_list, 250_000, 2),
    "million": partial(scale.beside_large_list, 1_000_000, 3),
    "clsl": clsl.against_canine,
    "definitions": documents.definitions,
    "expansion": documents.whole_expansion,
    "start": worker.starting,
    "worker": worker.through_kafka,
    "redis": redis_limit.limits,
    "avro": avro.against_json,
}


def main() -> None:
    """Run each part in a new process."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The benchmark folder.")
    parser.add_argument("--only", action="append", choices=PARTS, help="Repeatable.")
    parser.add_argument("--device", default="cpu", help="For the clsl part: cpu or cuda.")
    parser.add_argument("--plot", type=Path, help="Write latency against load to this image.")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    inputs = Inputs(arguments.data.resolve(), arguments.device, arguments.plot)
    os.environ["OMP_NUM_THREADS"] = "1"
    for part in arguments.only or PARTS:
        in_new_process(report, PARTS[part], inputs)


if __name__ == "__main__":
    main()
