#!/usr/bin/env python3
"""Solves, certifies and verifies tiers of the suite, and reports the sizes and the times."""

import argparse
import tempfile
from pathlib import Path

from suite import RELEASE_BINARY, SUITE, program, read_suite, run, solve


def measure(binary: Path, rows: list[dict[str, str]], certificate: Path) -> str:
    sizes: list[int] = []
    solving = certifying = verifying = 0.0
    for row in rows:
        solving += solve(binary, row["position"]).wall_seconds
        certifying += solve(binary, row["position"], "--certificate", certificate).wall_seconds
        verified = run(binary, "verify", certificate, "--format", "jsonl")
        if any(verified.field(name) != row[name] for name in ("position", "result")):
            raise SystemExit(f"the certificate does not prove the result of {row['position']}")
        verifying += verified.wall_seconds
        sizes.append(certificate.stat().st_size)
    sizes.sort()
    return (
        f"{len(rows)} verified; solve {solving:.2f} s, with certificate {certifying:.2f} s, "
        f"verify {verifying:.2f} s; bytes: {sum(sizes):,} in all, "
        f"median {sizes[len(sizes) // 2]:,}, largest {sizes[-1]:,}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tiers", nargs="*", default=["40", "36"])
    parser.add_argument("--uttt", type=program, default=RELEASE_BINARY)
    parser.add_argument("--suite", type=Path, default=SUITE)
    arguments = parser.parse_args()

    suite = read_suite(arguments.suite)
    with tempfile.TemporaryDirectory() as folder:
        for tier in arguments.tiers:
            rows = [row for row in suite if row["tier"] == tier and row["result"] != "unknown"]
            if not rows:
                raise SystemExit(f"the suite has no known result in tier {tier}")
            print(f"tier {tier}: {measure(arguments.uttt, rows, Path(folder) / 'proof')}")


if __name__ == "__main__":
    main()
