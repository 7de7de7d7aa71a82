#!/usr/bin/env python3
"""Regenerates data/findings/ from seeds/, then the tables and plots of docs/findings.md.

Every search has one thread, no cache and a budget in nodes, so a run repeats exactly.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor

from cores import usable_cores
from findings_parts import measure, present
from suite import RELEASE_BINARY, program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uttt", type=program, default=RELEASE_BINARY)
    parser.add_argument(
        "--only", nargs="*", choices=measure.TABLES, help="the tables to measure again"
    )
    arguments = parser.parse_args()
    with ThreadPoolExecutor(usable_cores()) as pool:
        lab = measure.Lab(arguments.uttt, pool)
        for name in measure.TABLES if arguments.only is None else arguments.only:
            print(name, flush=True)
            measure.write_table(name, measure.TABLES[name](lab))
    present.update()


if __name__ == "__main__":
    main()
