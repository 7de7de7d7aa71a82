"""The cluster, as a pool that runs uttt."""

import argparse
import logging
import os
import queue
import subprocess
import sys
import time
from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

import cloudpickle
import dask
from distributed import Client, Future, LocalCluster

from . import worker

cloudpickle.register_pickle_by_value(worker)

# A job whose process dies is tried again this often. One whose worker dies, Dask runs again itself.
RETRIES = 2
LOOPBACK = "127.0.0.1"
LOCAL_SETTINGS = {
    "distributed.scheduler.allowed-failures": 10,
    # Profiling mostly idle Python threads would only take time from the searches.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.worker.memory.monitor-interval": "5s",
}

Name = TypeVar("Name", bound=Hashable)


class Failure(Exception):
    """With no message if uttt has printed one."""

    def __init__(self, message: str = "", status: int = 1) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Result:
    output: str
    unproved: int
    cache: bytes
    seconds: float


def resource_options(arguments: argparse.Namespace) -> list[str]:
    memory = ["--memory", arguments.memory] if arguments.memory else []
    return ["--threads", str(arguments.threads), *memory, *["--portable"] * arguments.portable]


def cache_options(arguments: argparse.Namespace) -> list[str]:
    if arguments.no_cache:
        return ["--no-cache"]
    return ["--cache", arguments.cache] if arguments.cache else []


def run_here(*command: str) -> str:
    """Runs uttt on this machine, where it reports its own errors."""
    finished = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=False
    )
    if finished.returncode != 0:
        raise Failure(status=finished.returncode)
    return finished.stdout


class Progress:
    """One line that is rewritten on a terminal, and elsewhere a line now and then."""

    def __init__(self) -> None:
        self.shown = 0.0

    def show(self, text: str, is_last: bool = False) -> None:
        is_terminal = sys.stderr.isatty()
        if is_last or time.monotonic() - self.shown > (0.1 if is_terminal else 10):
            self.shown = time.monotonic()
            end = "" if is_terminal and not is_last else "\n"
            print(f"\r\x1b[K{text}" if is_terminal else text, end=end, file=sys.stderr, flush=True)


class Pool(Generic[Name]):
    def __init__(self, client: Client, binary: str, version: str) -> None:
        self.client, self.binary, self.version = client, binary, version
        self.running: dict[Name, Future[tuple[str, int, bytes, float]]] = {}
        self.finished: queue.SimpleQueue[tuple[Name, Future[tuple[str, int, bytes, float]]]] = (
            queue.SimpleQueue()
        )
        self.counted = (0.0, 1)

    def slots(self) -> int:
        """The jobs that can run at once. It follows workers that come and go."""
        if time.monotonic() - self.counted[0] > 2:
            self.counted = (time.monotonic(), max(1, sum(self.client.nthreads().values())))
        return self.counted[1]

    def start(
        self, name: Name, arguments: list[str], text: str = "", keeps_cache: bool = False
    ) -> None:
        job = (self.binary, self.version, arguments, text, keeps_cache)

        # Dask sends a local function by value, and with it all of `worker` that it uses.
        def uttt() -> tuple[str, int, bytes, float]:
            return worker.run(*job)

        self.running[name] = self.client.submit(uttt, pure=False, retries=RETRIES)
        self.running[name].add_done_callback(lambda future: self.finished.put((name, future)))

    def cancel(self, name: Name) -> None:
        self.running.pop(name).cancel()

    def wait(self) -> tuple[Name, Result] | None:
        """The next job to finish, or None after a second without one."""
        try:
            name, future = self.finished.get(timeout=1)
        except queue.Empty:
            return None
        if self.running.get(name) is not future:
            return None
        del self.running[name]
        try:
            return name, Result(*future.result())
        except Exception as error:
            raise Failure(f"a job failed: {error}. The same command resumes") from error


@contextmanager
def connect(arguments: argparse.Namespace) -> Iterator[Client]:
    with ExitStack() as stack:
        address = arguments.scheduler
        if address is None:
            stack.enter_context(dask.config.set(LOCAL_SETTINGS))
            cluster = LocalCluster(
                n_workers=arguments.workers or max(1, (os.cpu_count() or 1) // arguments.threads),
                threads_per_worker=1,
                memory_limit=None,
                host=LOOPBACK,
                # Without these, the status pages would listen on every interface.
                dashboard_address=f"{LOOPBACK}:0",
                worker_dashboard_address=f"{LOOPBACK}:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
            )
            address = stack.enter_context(cluster)
        try:
            client = stack.enter_context(Client(address))
        except (OSError, ValueError) as error:
            raise Failure(f"cannot reach the scheduler: {error}") from error
        yield client


def checked_pool(client: Client, arguments: argparse.Namespace) -> Pool[Name]:
    """Refuses workers whose uttt is not the version that is here."""
    expected = run_here(arguments.uttt, "--version").strip()
    binary = "uttt" if arguments.scheduler else arguments.uttt
    if not client.nthreads():
        print("note: waiting for a worker", file=sys.stderr)
        client.wait_for_workers(1)
    for address, found in client.run(worker.version, binary).items():
        if found != expected:
            raise Failure(
                f"worker {address} has {found or 'another program'}, but this machine has {expected}"
            )
    return Pool(client, binary, expected)
