#!/usr/bin/env python3
"""Holds `uttt forecast` against the nodes of finished proofs.

The input is the CSV of `uttt solve --no-cache --time none`.
"""

import argparse
import csv
import io
import statistics
from pathlib import Path

from suite import RELEASE_BINARY, program, read_suite, run

FACTOR = 3
# Each group's name and its fewest nodes.
GROUPS = {
    "Not finished by the try": 0,
    "Over 10 million nodes": 10**7,
    "Over 100 million nodes": 10**8,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solved", type=Path)
    parser.add_argument("--time", default="1s", help="for each forecast")
    parser.add_argument("--threads", default="1")
    parser.add_argument("--uttt", type=program, default=RELEASE_BINARY)
    arguments = parser.parse_args()
    options = ["--time", arguments.time, "--threads", arguments.threads, "--no-cache"]
    made = run(arguments.uttt, "forecast", "--input", arguments.solved, "--format", "csv", *options)
    pairs = zip(read_suite(arguments.solved), csv.DictReader(io.StringIO(made.output)), strict=True)
    proofs = [
        (float(solved["nodes"]), forecast)
        for solved, forecast in pairs
        if solved["result"] in ("win", "draw", "loss")
    ]
    sampled = [pair for pair in proofs if pair[1]["nodes_low"] != pair[1]["nodes_high"]]
    print(
        f"The forecast's own try finished {len(proofs) - len(sampled)} of {len(proofs)} proofs.\n"
    )
    print(f"| Proofs | Count | Within a factor of {FACTOR} | In the interval | Median ratio |")
    print("| --- | --- | --- | --- | --- |")
    for name, fewest in GROUPS.items():
        if group := [(nodes, forecast) for nodes, forecast in sampled if nodes > fewest]:
            ratios = [float(forecast["nodes"]) / nodes for nodes, forecast in group]
            near = sum(1 / FACTOR <= ratio <= FACTOR for ratio in ratios)
            inside = sum(
                float(forecast["nodes_low"]) <= nodes <= float(forecast["nodes_high"])
                for nodes, forecast in group
            )
            print(
                f"| {name} | {len(group)} | {near} | {inside} | {statistics.median(ratios):.2f} |"
            )


if __name__ == "__main__":
    main()
