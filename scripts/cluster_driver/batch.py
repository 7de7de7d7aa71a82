"""`solve` and `analyze`: runs of rows are jobs, and their outputs are joined in input order."""

import argparse
import csv
import hashlib
import io
import json
import subprocess
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from .journal import Journal
from .pool import (
    Failure,
    Pool,
    cache_options,
    checked_pool,
    connect,
    output_format,
    resource_options,
    run_here,
)
from .terminal import Progress, tell

READING_OPTIONS = ["--rules", "--moves", "--board", "--first", "--notation"]
# Long enough to hide the cost of starting a job, and short enough to lose little with a worker.
JOB_SECONDS = 1.0
LARGEST_JOB = 5000
CACHES_PER_MERGE = 500
BAD_INPUT = 2

Row = dict[str, str | None]


def run(arguments: argparse.Namespace, search_options: list[str]) -> int:
    output: Path = arguments.output
    form = output_format(arguments)
    log: Path = arguments.log or output.with_name(output.name + ".log")
    job = [
        arguments.command,
        "--input",
        "-",
        "--format",
        "jsonl" if form == "json" else form,
        *search_options,
    ]
    # With no rows, this checks the options and the cache.
    run_here(arguments.uttt, *job, "--threads", "1", *cache_options(arguments))
    protect(arguments, log)
    rows, status = read_rows(arguments)
    if status != 0 and not rows:
        return status
    version = run_here(arguments.uttt, "--version")
    identity = [version, job, rows, *["--tally"] * bool(arguments.tally)]
    journal = Journal(log, hashlib.sha256(json.dumps(identity).encode()).hexdigest())
    with closing(journal.file):
        job += [*resource_options(arguments), *["--no-cache"] * arguments.no_cache]
        if waiting := gaps(journal, len(rows)):
            with connect(arguments) as client:
                work(checked_pool(client, arguments), job, rows, waiting, journal)
        empty = run_here(arguments.uttt, *job[:5], "--no-cache")
        with output.open("w", encoding="utf-8", newline="") as file:
            file.writelines(joined(form, (result.output for result in journal.results()), empty))
        counts = [(result.rows, result.unproved) for result in journal.results()]
        unproved = sum(unproved for _, unproved in counts)
        if arguments.tally:
            tally = {"rows": sum(written for written, _ in counts), "unproved": unproved}
            arguments.tally.write_text(json.dumps(tally, separators=(",", ":")) + "\n")
        if unproved:
            advice = "They are in the output; dropping them would bias a study"
            tell(f"note: {unproved:,} rows are not fully proved. {advice}")
        is_cached = arguments.no_cache or merge_caches(arguments, journal)
        if is_cached and arguments.log is None:
            log.unlink()
    return status


def protect(arguments: argparse.Namespace, log: Path) -> None:
    written = {"--output": arguments.output, "--log": log}
    written |= {"--tally": arguments.tally} if arguments.tally else {}
    files = {"--input": Path(arguments.input), **written}
    if not arguments.no_cache:
        info = subprocess.run(
            [arguments.uttt, "cache", "info", "--format", "jsonl", *cache_options(arguments)],
            capture_output=True,
            check=False,
        )
        if info.returncode == 0:
            files["the cache"] = Path(json.loads(info.stdout)["path"])
    for name, path in written.items():
        if path.is_dir() or path == Path("-") or not path.parent.is_dir():
            raise Failure(f"{name}: cannot write a file at {path}", BAD_INPUT)
        for other_name, other in files.items():
            is_same = (
                path.resolve() == other.resolve()
                or path.exists()
                and other.exists()
                and path.samefile(other)
            )
            if other_name != name and is_same:
                raise Failure(f"{name} and {other_name} are one file, {path}", BAD_INPUT)


def read_rows(arguments: argparse.Namespace) -> tuple[list[Row], int]:
    """uttt reads the input, and reports its bad rows."""
    given = [(option, getattr(arguments, option[2:])) for option in READING_OPTIONS]
    options = [f"{option}={value}" for option, value in given if value is not None]
    command = [arguments.uttt, "show", f"--input={arguments.input}", "--format", "jsonl", *options]
    shown = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if shown.returncode not in (0, BAD_INPUT):
        raise Failure(status=shown.returncode)
    return [json.loads(line) for line in shown.stdout.splitlines()], shown.returncode


def gaps(journal: Journal, count: int) -> deque[range]:
    done = sorted(journal.places, key=lambda rows: rows.start)
    starts, stops = [0, *(rows.stop for rows in done)], [*(rows.start for rows in done), count]
    return deque(filter(None, map(range, starts, stops)))


def as_csv(rows: list[Row]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def work(
    pool: Pool[range], job: list[str], rows: list[Row], waiting: deque[range], journal: Journal
) -> None:
    left, progress = sum(map(len, waiting)), Progress()
    done, timed_rows, seconds = len(rows) - left, 0, 0.0
    while waiting or pool.running:
        # With a job in reserve for each slot, no worker waits for this loop.
        while waiting and len(pool.running) < 2 * pool.slots():
            # Jobs grow as the pace becomes known, and shrink at the end so that all finish together.
            paced = int(JOB_SECONDS * timed_rows / seconds) if seconds else 1
            size = max(1, min(paced, timed_rows, LARGEST_JOB, left // (4 * pool.slots())))
            gap = waiting.popleft()
            taken, rest = gap[:size], gap[size:]
            waiting.extendleft([rest] if rest else [])
            left -= len(taken)
            pool.start(taken, job, as_csv(rows[taken.start : taken.stop]), "--no-cache" not in job)
        if finished := pool.wait():
            taken, result = finished
            journal.add(taken, result)
            done, timed_rows, seconds = (
                done + len(taken),
                timed_rows + len(taken),
                seconds + result.seconds,
            )
        progress.show(
            f"{len(journal.places):,} jobs done: {done:,} of {len(rows):,} positions",
            done == len(rows),
        )


def joined(form: str, outputs: Iterator[str], empty: str) -> Iterator[str]:
    """The document that one run of uttt would have written."""
    count = 0
    for count, text in enumerate(outputs, 1):
        if form == "json":
            yield ("[\n" if count == 1 else ",\n") + text.rstrip("\n").replace("\n", ",\n")
        else:
            yield text.partition("\n")[2] if form == "csv" and count > 1 else text
    if form == "json":
        yield "\n]\n" if count else "[]\n"
    elif count == 0:
        yield empty


def merge_caches(arguments: argparse.Namespace, journal: Journal) -> bool:
    caches = (result.cache for result in journal.results() if result.cache)
    with tempfile.TemporaryDirectory(prefix="uttt-") as folder:
        while True:
            paths = [Path(folder, f"{number}.bin") for number in range(CACHES_PER_MERGE)]
            written = [
                str(path)
                for path, cache in zip(paths, caches, strict=False)
                if path.write_bytes(cache)
            ]
            if not written:
                return True
            try:
                run_here(arguments.uttt, "cache", "merge", *written, *cache_options(arguments))
            except Failure:
                tell(
                    "warning: the output is complete, but the cache lacks results; the log is kept"
                )
                return False
