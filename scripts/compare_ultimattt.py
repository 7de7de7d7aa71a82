#!/usr/bin/env python3
"""Times "does the mover win?" in uttt and in ultimattt's df-pn, turn about, on one thread.

Positions that ultimattt answers wrongly are counted apart and left out of the times.
"""

import argparse
import re
from pathlib import Path

from suite import RELEASE_BINARY, SUITE, Run, read_suite, run, solve


def peer_says_win(peer: Run) -> bool | None:
    answer = re.search(r"^result=(True|False)\b", peer.output, re.MULTILINE)
    return None if answer is None else answer[1] == "True"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="the ultimattt binary")
    parser.add_argument("--uttt", type=Path, default=RELEASE_BINARY)
    parser.add_argument("--suite", type=Path, default=SUITE)
    arguments = parser.parse_args()

    rows = [row for row in read_suite(arguments.suite) if row.get("ultimattt_win_nodes")]
    pairs: list[tuple[Run, Run]] = []
    for row in rows:
        position, wins = row["position"], row["result"] == "win"
        ours = solve(arguments.uttt, position, "--ask", "win")
        if ours.field("result") != ("win" if wins else "at-most-draw"):
            raise SystemExit(f"uttt differs from the suite on {position}")
        peer = run(arguments.peer, "analyze", "--engine", "dfpn", "--threads", "1", position)
        is_right = peer_says_win(peer) == wins
        if is_right:
            pairs.append((ours, peer))
        note = "" if is_right else "  ultimattt is wrong"
        print(f"{ours.wall_seconds:8.3f} {peer.wall_seconds:8.3f}  {position}{note}", flush=True)

    print(f"\nultimattt is wrong on {len(rows) - len(pairs)} of {len(rows)} positions.")
    if not pairs:
        raise SystemExit("there is nothing to compare")
    our_wall = sum(ours.wall_seconds for ours, _ in pairs)
    peer_wall = sum(peer.wall_seconds for _, peer in pairs)
    # User time leaves out what the system spends on supplying ultimattt's table.
    peer_user = sum(peer.user_seconds for _, peer in pairs)
    print(f"On the other {len(pairs)}, uttt took {our_wall:.2f} s, process start included.")
    print(f"ultimattt, wall time: {peer_wall:.1f} s, {peer_wall / our_wall:.0f} times as long")
    print(f"ultimattt, user time: {peer_user:.1f} s, {peer_user / our_wall:.0f} times as long")


if __name__ == "__main__":
    main()
