#!/usr/bin/env python3
"""Drives `uttt tree serve` with simulated jobs, and kills and resumes it on the way.

The reports are made up, so they go to a temporary log and never to a cache. They say only that O
fails or that a job is open, and so cannot contradict each other.
"""

import argparse
import re
import tempfile
import time
import zlib
from collections import deque
from pathlib import Path

from cluster_driver.prove import Tree
from suite import RELEASE_BINARY, program, run

# The words of a job before its moves.
JOB_WORDS = 6
FIRST_SOLVED_PLY = 19
SOLVED_SHARE = 0.6


def made_up_report(job: str) -> str:
    plies = len(job.split()) - JOB_WORDS
    is_lucky = zlib.crc32(job.encode()) < SOLVED_SHARE * 2**32
    is_solved = plies % 2 == 1 and plies >= FIRST_SOLVED_PLY and is_lucky
    text = f"{job} = 1000 {'fails' if is_solved else 'open'}"
    return f"{text} {zlib.crc32(text.encode()):08x}"


def peak_mebibytes(pid: int) -> float:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text(encoding="ascii"))
    return int(found[1]) / 1024 if found else float("nan")


def drive(binary: Path, options: list[str], slots: int, last_job: int) -> str:
    """Serves until the log has `last_job` jobs, and then kills the tree."""
    start, tree = time.perf_counter(), Tree(str(binary), options)
    orders = tree.tell(f"slots {slots}")
    resumed, first_job, out = time.perf_counter(), orders.jobs, deque(orders.start)
    while out and orders.jobs < last_job:
        orders = tree.tell(made_up_report(out.popleft()))
        for job in orders.cancel:
            out.remove(job)
        out.extend(orders.start)
    rate = (orders.jobs - first_job) / (time.perf_counter() - resumed)
    memory = peak_mebibytes(tree.process.pid)
    tree.process.kill()
    tree.close()
    return (
        f"jobs {first_job:,} to {orders.jobs:,}: ready in {resumed - start:.1f} s, "
        f"{rate:,.0f} jobs a second, {memory:.0f} MiB at most"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1_000_000)
    parser.add_argument("--lives", type=int, default=4, help="how often the tree is started")
    parser.add_argument("--slots", type=int, default=64)
    parser.add_argument("--memory", default="256MiB")
    parser.add_argument("--uttt", type=program, default=RELEASE_BINARY)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options = ["start", "--ask", "win", "--job-nodes", str(2**60), "--no-cache"]
        options += ["--log", f"{folder}/log", "--memory", arguments.memory]
        for life in range(1, arguments.lives + 1):
            last_job = arguments.jobs * life // arguments.lives
            print(drive(arguments.uttt, options, arguments.slots, last_job), flush=True)
        for label in ["after the last kill", "once more"]:
            step = run(arguments.uttt, "tree", "next", *options)
            print(f"`tree next` {label}: {step.wall_seconds:.2f} s")
        for path in sorted(Path(folder).iterdir()):
            print(f"{path.name}: {path.stat().st_size / 2**20:,.0f} MiB")


if __name__ == "__main__":
    main()
