"""`prove`: passes jobs and reports between `uttt tree serve` and the workers."""

import argparse
import hashlib
import subprocess
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import lemmas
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


@dataclass(frozen=True)
class Orders:
    cancel: list[str]
    start: list[str]
    result: str
    jobs: int
    nodes: int


class Tree:
    def __init__(self, binary: str, options: list[str]) -> None:
        self.process = subprocess.Popen(
            [binary, "tree", "serve", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def tell(self, message: str) -> Orders:
        """`message` is a report, or `slots N`."""
        assert self.process.stdin and self.process.stdout
        jobs: dict[str, list[str]] = {"cancel": [], "start": []}
        print(message, file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            word, _, rest = line.strip().partition(" ")
            if word == "state":
                result, reports, nodes = rest.split()
                return Orders(jobs["cancel"], jobs["start"], result, int(reports), int(nodes))
            jobs[word].append(rest)
        raise Failure(status=self.process.wait() or 1)

    def close(self) -> None:
        self.process.communicate()


def run(arguments: argparse.Namespace, question: list[str]) -> int:
    name = hashlib.sha256("\0".join(question).encode()).hexdigest()[:12]
    log: Path = arguments.log or Path(f"uttt-proof-{name}.log")
    folder: Path | None = arguments.certificate
    memory = ["--memory", arguments.tree_memory] if arguments.tree_memory else []
    of_tree = [*question, "--log", str(log), *memory]
    result = [arguments.uttt, "tree", "result", *of_tree, *cache_options(arguments)]
    result += ["--format", arguments.format] if arguments.format else []
    result += ["--output", str(arguments.output)] if arguments.output else []
    # What the cache knows has no certificate.
    options = [*of_tree, *(["--no-cache"] if folder else cache_options(arguments))]
    if arguments.output and (arguments.output.is_dir() or not arguments.output.parent.is_dir()):
        raise Failure(f"--output: cannot write a file at {arguments.output}", status=2)
    if arguments.claims_only and not folder:
        raise Failure("--claims-only needs --certificate", status=2)
    # This checks the position, the options and the log before any cluster starts.
    has_jobs = run_here(arguments.uttt, "tree", "next", *options, "--jobs", "1")
    if folder:
        lemmas.prepare(folder)
    with ExitStack() as stack:

        @cache
        def pool() -> Pool[str]:
            # uttt would warn of a misleading name only when the work is done.
            output_format(arguments)
            return checked_pool(stack.enter_context(connect(arguments)), arguments)

        if has_jobs:
            tell(f"note: the log is {log}")
            with closing(Tree(arguments.uttt, options)) as tree:
                work(pool(), tree, resource_options(arguments))
        if folder:
            claims = ["--claim-only"] * arguments.claims_only
            certify = ["tree", "certify", *options, "--certificate", str(folder), *claims]
            if missing := run_here(arguments.uttt, *certify).splitlines():
                lemmas.prove(pool(), missing, folder, resource_options(arguments) + claims)
    print(run_here(*result), end="")
    return 0


def work(pool: Pool[str], tree: Tree, resources: list[str]) -> None:
    progress, slots, cancelled = Progress(), pool.slots(), 0
    orders = tree.tell(f"slots {slots}")
    while True:
        for job in orders.cancel:
            pool.cancel(job)
            cancelled += 1
        for job in orders.start:
            pool.start(job, ["tree", "work", job, *resources])
        counts = f"{orders.jobs:,} jobs done, {cancelled} cancelled, {len(pool.running)} running"
        progress.show(
            f"{counts}; {orders.nodes:,} nodes; the root is {orders.result}",
            is_last=not pool.running,
        )
        if not pool.running:
            return
        if slots == pool.slots() and (finished := pool.wait()):
            orders = tree.tell(finished[1].output.strip())
        else:
            slots = pool.slots()
            orders = tree.tell(f"slots {slots}")
