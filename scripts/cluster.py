#!/usr/bin/env python3
"""Runs uttt on a Dask cluster. Options that are not listed here go to uttt.

Examples:
  scripts/cluster.py solve --input positions.csv --output results.csv --workers 8 --time 60s
  scripts/cluster.py prove "$POSITION" --scheduler tcp://head:8786 --log proof.log
"""

import argparse
import shutil
import sys
from pathlib import Path

try:
    from cluster_driver import batch, prove
    from cluster_driver.pool import FORMATS, Failure
    from cluster_driver.terminal import INTERRUPTED, handle_signals, tell
except ModuleNotFoundError as error:
    requirements = Path(__file__).with_name("requirements-cluster.txt")
    sys.exit(f"error: {error}. Install what is needed: python3 -m pip install -r {requirements}")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)


def parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    where = shared.add_mutually_exclusive_group()
    where.add_argument(
        "--workers",
        type=positive,
        metavar="N",
        help="start a local cluster [default: a worker a core]",
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="use your own cluster")
    shared.add_argument(
        "--threads", type=positive, default=1, metavar="N", help="for each job [default: 1]"
    )
    shared.add_argument("--memory", metavar="SIZE", help="for each job [default: 1GiB]")
    shared.add_argument("--portable", action="store_true", help="use no AVX instructions")
    shared.add_argument(
        "--format",
        type=str.lower,
        choices=FORMATS,
        help="[default: by the extension of --output]",
    )
    shared.add_argument(
        "--log",
        type=Path,
        metavar="FILE",
        help="the finished jobs, from which a stopped run resumes",
    )
    shared.add_argument("--cache", metavar="FILE", help="your cache, which gets the results")
    shared.add_argument("--no-cache", action="store_true")
    shared.add_argument(
        "--uttt",
        default=shutil.which("uttt"),
        metavar="BINARY",
        help="on this machine [default: from PATH]",
    )

    top = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = top.add_subparsers(dest="command", required=True)
    for name in ["solve", "analyze"]:
        command = commands.add_parser(
            name, parents=[shared], allow_abbrev=False, help=f"uttt {name}, for many positions"
        )
        command.add_argument("--input", "-i", required=True, metavar="FILE")
        command.add_argument("--output", "-o", required=True, type=Path, metavar="FILE")
        command.add_argument("--tally", type=Path, metavar="FILE", help="as in uttt")
        for option in batch.READING_OPTIONS:
            command.add_argument(option, help="as in uttt")
    command = commands.add_parser(
        "prove", parents=[shared], allow_abbrev=False, help="prove one hard position"
    )
    command.add_argument("--output", "-o", type=Path, metavar="FILE")
    command.add_argument(
        "--certificate", type=Path, metavar="FOLDER", help="write the proof, for `uttt verify`"
    )
    command.add_argument(
        "--claims-only",
        action="store_true",
        help="have the workers check their lemmas, and keep only the claims",
    )
    command.add_argument("--tree-memory", metavar="SIZE", help="for the tree [default: 256MiB]")
    command.usage = "%(prog)s POSITION [--job-nodes N] [--ask win|loss] [--rules R] [options]"
    return top


def main() -> int:
    arguments, others = parser().parse_known_args()
    try:
        handle_signals()
        if arguments.uttt is None:
            raise Failure("uttt is not on PATH; install it, or name it with --uttt", status=2)
        return (prove.run if arguments.command == "prove" else batch.run)(arguments, others)
    except Failure as failure:
        if str(failure):
            tell(f"error: {failure}")
        return failure.status
    except OSError as error:
        tell(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        tell("\nnote: interrupted; the same command resumes")
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
