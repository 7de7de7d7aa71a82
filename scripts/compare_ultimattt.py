#!/usr/bin/env python3
"""Times "does the mover win?" in uttt and in ultimattt, turn about.

The reference is the file's `result` column, or else uttt's answer. Positions that ultimattt answers
wrongly or fails on are counted apart and left out of the times, as are those that neither finishes.
"""

import argparse
import csv
import json
import math
import re
import statistics
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from suite import RELEASE_BINARY, SUITE, Crash, Run, program, run, solve

IS_WIN = {"win": True, "draw": False, "loss": False, "at-most-draw": False}
WRONG, FAILED, NEITHER = "ultimattt is wrong", "ultimattt gave no answer", "both timed out"

# uttt's run, then ultimattt's.
Pair = tuple[Run, Run]
Statistic = Callable[[list[float]], float]
# Each is taken of logarithms.
STATISTICS: dict[str, Statistic] = {
    "median": statistics.median,
    "geometric mean": statistics.fmean,
    "lowest": min,
    "highest": max,
}


def read_positions(uttt: Path, path: Path) -> list[tuple[str, bool | None]]:
    """Each in the notation that both programs read, and whether it is a win if the file says."""
    shown = run(uttt, "show", f"--input={path}", "--format", "jsonl").output
    positions = [json.loads(line) for line in shown.splitlines()]
    if any(position["rules"] != "standard" for position in positions):
        raise SystemExit(f"{path}: ultimattt plays only the standard rules")
    with path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        table = csv.DictReader(file)
        rows = list(table) if "result" in (table.fieldnames or []) else [{}] * len(positions)
    if len(rows) != len(positions):
        raise SystemExit(f"{path}: not every row is a position")
    return [
        (position["position"], IS_WIN.get(row.get("result", "")))
        for position, row in zip(positions, rows, strict=True)
        # The suite leaves this empty where ultimattt is not to be tried.
        if row.get("ultimattt_win_nodes") != ""
    ]


def compare(arguments: argparse.Namespace, position: str, wins: bool | None) -> Pair | str:
    """The two runs, or why they do not count."""
    threads, limit = arguments.threads, arguments.limit
    ours = solve(arguments.uttt, position, "--ask", "win", threads=threads, limit=limit)
    if not ours.timed_out:
        answer = IS_WIN.get(ours.field("result"))
        if answer is None or wins not in (None, answer):
            raise SystemExit(f"uttt differs from {arguments.suite} on {position}")
        wins = answer
    options = ["--engine", arguments.engine, "--threads", str(threads)]
    # pn-dfpn gives up after a second unless its limit is 0, and dfpn ignores its limit.
    options += ["--table-mem", arguments.table_mem, "--limit", "0s"]
    try:
        peer = run(arguments.peer, "analyze", *options, position, limit=limit)
    except Crash as crash:
        print(str(crash).strip(), file=sys.stderr)
        return FAILED
    if peer.timed_out:
        return NEITHER if ours.timed_out else (ours, peer)
    said = re.search(r"^result=(True|False)\b", peer.output, re.MULTILINE)
    if said is None:
        return FAILED
    return (ours, peer) if wins in (None, said[1] == "True") else WRONG


def qualifier(may_be_more: bool, may_be_less: bool) -> str:
    return ["", "at least ", "at most ", "roughly "][may_be_more + 2 * may_be_less]


def number(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"


def typical(pairs: list[Pair], statistic: Statistic) -> str:
    """A statistic of the ratios' logarithms, marked if a run that timed out could change it."""
    logs = [math.log(peer.wall_seconds / ours.wall_seconds) for ours, peer in pairs]
    runs = list(zip(logs, pairs, strict=True))
    most = statistic([math.inf if peer.timed_out else log for log, (_, peer) in runs])
    least = statistic([-math.inf if ours.timed_out else log for log, (ours, _) in runs])
    value = statistic(logs)
    return qualifier(most > value, least < value) + number(math.exp(value))


def summary(pairs: list[Pair]) -> list[str]:
    our_timeouts = sum(ours.timed_out for ours, _ in pairs)
    peer_timeouts = sum(peer.timed_out for _, peer in pairs)
    lines = [
        f"ultimattt's wall time over uttt's, on {len(pairs)} positions, process start included:",
        "  " + ", ".join(f"{name} {typical(pairs, how)}" for name, how in STATISTICS.items()),
    ]
    our_wall = sum(ours.wall_seconds for ours, _ in pairs)
    lines.append(f"In all, uttt took {qualifier(our_timeouts > 0, False)}{our_wall:.2f} s.")
    # User time leaves out what the system spends on supplying ultimattt's table.
    for name, seconds in [
        ("wall", sum(peer.wall_seconds for _, peer in pairs)),
        ("user", sum(peer.user_seconds for _, peer in pairs)),
    ]:
        ratio = qualifier(peer_timeouts > 0, our_timeouts > 0) + number(seconds / our_wall)
        total = f"{qualifier(peer_timeouts > 0, False)}{seconds:.1f} s"
        lines.append(f"ultimattt, {name} time: {total}, {ratio} times uttt's wall time")
    for name, count in [("ultimattt", peer_timeouts), ("uttt", our_timeouts)]:
        if count:
            lines.append(f"{name} timed out on {count}, each counted as at least the limit.")
    return lines


def seconds_of(one: Run) -> str:
    return f"{'>=' * one.timed_out}{one.wall_seconds:.3f}".rjust(10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=program, help="the ultimattt binary")
    parser.add_argument("--uttt", type=program, default=RELEASE_BINARY)
    parser.add_argument(
        "--suite", "--input", type=Path, default=SUITE, help="any file of positions that uttt reads"
    )
    parser.add_argument("--engine", choices=["dfpn", "pn-dfpn"], default="dfpn", help="ultimattt's")
    parser.add_argument("--threads", type=int, default=1, metavar="N", help="for both programs")
    parser.add_argument(
        "--limit", type=float, metavar="SECONDS", help="for each program on each position"
    )
    parser.add_argument(
        "--table-mem", default="1G", metavar="SIZE", help="ultimattt's [default: 1G, as its own]"
    )
    arguments = parser.parse_args()
    if arguments.threads < 1 or not (arguments.limit is None or 0 < arguments.limit < 1e9):
        parser.error("--threads and --limit must be positive")
    if arguments.engine == "dfpn" and arguments.threads > 1:
        parser.error("dfpn always runs on one thread; use --engine pn-dfpn with --threads")

    positions = read_positions(arguments.uttt, arguments.suite)
    pairs, left_out = list[Pair](), Counter[str]()
    print(f"{'uttt':>10} {'ultimattt':>10}")
    for position, wins in positions:
        outcome = compare(arguments, position, wins)
        if isinstance(outcome, str):
            left_out[outcome] += 1
            print(f"{'-':>10} {'-':>10}  {position}  {outcome}", flush=True)
        else:
            pairs.append(outcome)
            print(*map(seconds_of, outcome), f" {position}", flush=True)

    print("", *(summary(pairs) if pairs else []), sep="\n")
    for reason, count in left_out.items():
        print(f"Left out: {reason} on {count} of {len(positions)} positions.")
    if not pairs:
        raise SystemExit("there is nothing to compare")


if __name__ == "__main__":
    main()
