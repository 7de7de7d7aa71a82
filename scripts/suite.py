"""What the measuring scripts share: the benchmark suite, and timed runs of a program."""

import csv
import json
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUITE = ROOT / "data" / "solve-suite.csv"
RELEASE_BINARY = ROOT / "target" / "release" / "uttt"


@dataclass(frozen=True)
class Run:
    output: str
    wall_seconds: float
    user_seconds: float

    def field(self, name: str) -> str:
        """A column of the one row that `uttt --format jsonl` printed."""
        return str(json.loads(self.output)[name])


def read_suite(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def run(*command: str | Path) -> Run:
    """Runs a program to its end, and stops the script with its message if it fails."""
    user_before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    start = time.perf_counter()
    try:
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise SystemExit(f"cannot run {command[0]}: {error.strerror}") from error
    wall = time.perf_counter() - start
    if finished.returncode != 0:
        raise SystemExit(f"{command[0]} ended with status {finished.returncode}: {finished.stderr}")
    user = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - user_before
    return Run(finished.stdout, wall, user)


def solve(binary: Path, position: str, *options: str | Path) -> Run:
    """Solves on one thread, with no cache and no clock."""
    fixed = ["--threads", "1", "--no-cache", "--time", "none", "--format", "jsonl"]
    return run(binary, "solve", position, *fixed, *options)
