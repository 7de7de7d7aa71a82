#!/usr/bin/env python3
"""Simulates `cluster.py prove` on many cores, with a virtual clock.

The real tree hands out the jobs. Each is run once on this machine, and its recorded nodes say how
long it would keep a core busy. So the simulation includes the extra work that more cores cause.
"""

import argparse
import heapq
import tempfile
from concurrent.futures import ThreadPoolExecutor

from cluster_driver.prove import Tree
from suite import RELEASE_BINARY, program, run


def simulate(arguments: argparse.Namespace, cores: int, reports: dict[str, str]) -> str:
    def work(job: str) -> str:
        return (
            reports.get(job)
            or run(arguments.uttt, "tree", "work", job, "--threads", "1").output.strip()
        )

    now, running = 0.0, list[tuple[float, str]]()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.threads) as pool:
        options = ["--job-nodes", str(arguments.job_nodes), "--log", f"{folder}/log", "--no-cache"]
        tree = Tree(str(arguments.uttt), [arguments.position, *options])
        orders = tree.tell(f"slots {cores}")
        while True:
            running = [entry for entry in running if entry[1] not in orders.cancel]
            for job, report in zip(orders.start, pool.map(work, orders.start), strict=True):
                reports[job] = report
                nodes = int(report.split(" = ")[1].split()[0])
                running.append((now + arguments.latency + nodes / arguments.speed, job))
            if not running:
                break
            heapq.heapify(running)
            end, job = heapq.heappop(running)
            # The driver takes one report at a time.
            now = max(end, now + arguments.dispatch)
            orders = tree.tell(reports[job])
        tree.close()
    return f"{cores:6,} cores: {orders.result}, {now:8.2f} s, {orders.jobs:,} jobs, {orders.nodes:,} nodes in finished jobs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("position")
    parser.add_argument("--cores", type=int, nargs="+", default=[2, 64, 1000])
    parser.add_argument("--job-nodes", type=int, default=4_000_000)
    parser.add_argument("--speed", type=float, default=4e6, help="nodes a second on one core")
    parser.add_argument(
        "--latency", type=float, default=0.02, help="seconds to start and end a job"
    )
    parser.add_argument(
        "--dispatch", type=float, default=0.003, help="the driver's seconds for a job"
    )
    parser.add_argument("--threads", type=int, default=2, help="jobs that really run at once")
    parser.add_argument("--uttt", type=program, default=RELEASE_BINARY)
    arguments = parser.parse_args()
    reports: dict[str, str] = {}
    for cores in arguments.cores:
        print(simulate(arguments, cores, reports), flush=True)


if __name__ == "__main__":
    main()
