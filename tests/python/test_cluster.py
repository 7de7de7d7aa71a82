"""Real two-worker clusters on loopback, against the answers of one machine."""

import csv
import json
import os
import pty
import signal
import subprocess
import sys
import time
import tracemalloc
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, UTTT, uttt, wait_until
from distributed import LocalCluster

with (ROOT / "data" / "solve-suite.csv").open() as suite:
    SUITE = list(csv.DictReader(suite))
TIER_28 = sorted(
    (row for row in SUITE if row["tier"] == "28" and row["prototype_nodes"].isdigit()),
    key=lambda row: int(row["prototype_nodes"]),
)


def heed_signals():
    """A shell that runs the tests in the background has them ignore these, and a child inherits that."""
    for number in [signal.SIGHUP, signal.SIGINT]:
        signal.signal(number, signal.SIG_DFL)


@pytest.fixture
def start():
    drivers = []

    def start(*arguments, under=(), stderr=subprocess.PIPE):
        command = [*under, sys.executable, ROOT / "scripts" / "cluster.py", *map(str, arguments)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": stderr}
        options = {"text": True, "start_new_session": True, "preexec_fn": heed_signals}
        drivers.append(psutil.Popen(command, **pipes, **options))
        return drivers[-1]

    yield start
    for driver in drivers:
        with suppress(psutil.Error):
            for process in [*driver.children(recursive=True), driver]:
                process.kill()


@pytest.fixture
def own_cluster():
    """A scheduler that allows no failures, in a process of its own, and one worker."""
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    settings = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
    processes = []

    def dask(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *loopback]
        processes.append(psutil.Popen(command, env=os.environ | settings, start_new_session=True))
        return processes[-1]

    def own_cluster():
        scheduler = dask("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        wait_until(lambda: lines("scheduler.json")[-1:] == ["}"])
        address = json.loads(Path("scheduler.json").read_text())["address"]
        return address, scheduler, dask("worker", address, "--nthreads", "1")

    yield own_cluster
    for process in processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def worker_module(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from cluster_driver import worker

    return worker


def endless_batch():
    Path("start.txt").write_text("start")
    return ["solve", "--input", "start.txt", "--output", "out.csv", "--time", "none"]


def are_gone(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def finish(driver, status=0):
    output, errors = driver.communicate(timeout=180)
    assert driver.returncode == status, errors
    return output + (errors or "")


def searches(root):
    """The running jobs below a process."""
    found = []
    for process in root.children(recursive=True):
        with suppress(psutil.Error, AttributeError):
            if process.name() == "uttt" and process.parent().name() == "sh":
                found.append(process)
    return found


def kill_a_worker(driver):
    for search in searches(driver):
        with suppress(psutil.Error, IndexError):
            search.parents()[1].kill()
            return True
    return False


def lines(path):
    return Path(path).read_text().splitlines() if Path(path).exists() else []


def table(path, *left_out):
    return [
        [item for item in row.items() if item[0] not in left_out]
        for row in csv.DictReader(lines(path))
    ]


def test_a_worker_looks_for_cancellation_without_copying_the_output(worker_module, monkeypatch):
    size, peaks = 2**23, []
    job = f"head -c {size} /dev/zero; touch written; until [ -e polled ]; do sleep 0.01; done"

    def is_cancelled():
        if Path("written").exists() and len(peaks) < 2:
            peaks.append(tracemalloc.get_traced_memory()[1])
        if len(peaks) == 2:
            Path("polled").touch()
        return False

    monkeypatch.setattr(worker_module, "is_cancelled", is_cancelled)
    tracemalloc.start()
    try:
        output = worker_module.run_tethered(["sh", "-c", job], Path(os.devnull))
    finally:
        tracemalloc.stop()
    assert output == "\0" * size
    assert max(peaks) < 1.5 * size


def test_a_cancelled_job_is_killed_and_gives_no_part_of_its_output(worker_module, monkeypatch):
    job = "echo half; echo last words >&2; touch written; exec sleep 300"
    monkeypatch.setattr(worker_module, "is_cancelled", Path("written").exists)
    with pytest.raises(RuntimeError, match="status 137: last words"):
        worker_module.run_tethered(["sh", "-c", job], Path(os.devnull))


def test_a_batch_survives_a_killed_worker_and_a_killed_driver(start):
    rows = [
        f'"=id, {number}",{row["position"]}'
        for number, row in enumerate(SUITE)
        if row["tier"] in ("32", "36")
    ]
    Path("in.csv").write_text("\n".join(["id,position", *rows, "bad,nonsense"]))
    options = ["solve", "--input", "in.csv", "--nodes", 50_000_000]
    command = [*options, "--output", "out.csv", "--workers", 2, "--log", "log"]
    driver = start(*command)
    wait_until(lambda: len(lines("log")) > 3)
    family = [driver, *driver.children(recursive=True)]
    listening = set()
    for process in family:
        with suppress(psutil.Error):
            listening |= {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"}
    assert listening == {"127.0.0.1"}
    wait_until(lambda: kill_a_worker(driver))
    done = len(lines("log"))
    wait_until(lambda: len(lines("log")) > done + 2)
    driver.kill()
    driver.wait()
    assert not Path("out.csv").exists()
    with open("log", "a") as log:
        log.write('{"start": 7')

    assert "in.csv, line 82" in finish(start(*command), status=2)
    jobs = [json.loads(line) for line in lines("log")[1:]]
    assert sorted(row for job in jobs for row in range(job["start"], job["stop"])) == list(
        range(80)
    )
    uttt(*options, "--output", "alone.csv", "--no-cache", check=False)
    varying = ["best_move", "line", "plies", "nodes", "seconds"]
    assert lines("out.csv")[0] == lines("alone.csv")[0]
    assert table("out.csv", *varying) == table("alone.csv", *varying)
    uttt("solve", "--input", "out.csv", "--nodes", 0, "--output", "cached.csv")
    assert table("cached.csv", *varying) == table("alone.csv", *varying)


def test_a_proof_survives_a_killed_worker_and_a_killed_driver(start):
    row = TIER_28[len(TIER_28) * 3 // 4]
    command = [
        "prove",
        row["position"],
        "--workers",
        2,
        "--job-nodes",
        200_000,
        "--log",
        "log",
        "--output",
        "out.csv",
    ]
    driver = start(*command)
    wait_until(lambda: len(lines("log")) > 2 and kill_a_worker(driver))
    wait_until(lambda: len(lines("log")) > 8)
    driver.kill()
    driver.wait()
    assert f"the root is {row['result']}" in finish(start(*command))
    jobs = [line.split(" = ")[0] for line in lines("log") if line]
    assert len(jobs) == len(set(jobs))
    uttt("solve", row["position"], "--nodes", 0, "--output", "cached.csv")
    assert (
        dict(table("out.csv")[0])["result"]
        == dict(table("cached.csv")[0])["result"]
        == row["result"]
    )


def test_the_open_rules_are_proved_with_a_folder_that_verifies(start):
    command = ["prove", "--rules", "open", "--workers", 2, "--certificate", "proof"]
    notes = finish(start(*command))
    # Jobs share no table, so a split would repeat most of this proof dozens of times.
    assert "X wins" in notes and "1 of 1 lemmas proved" in notes
    [row] = csv.DictReader(uttt("verify", "proof", "--format", "csv").splitlines())
    assert (row["rules"], row["result"], row["trusted_lemmas"]) == ("open", "win", "0")
    # The cache now knows the result, and still the run makes only what is missing.
    next(Path("proof").glob("open-*")).unlink()
    assert "1 of 1 lemmas proved" in finish(start(*command, "--claims-only"))
    assert uttt("verify", "proof", check=False) == ""
    assert "Claimed:   X wins" in uttt("verify", "proof", "--trust-claims")


def test_the_users_own_cluster(start, monkeypatch):
    """Its workers have uttt on their PATH and cannot import the scripts."""
    Path("bin").mkdir()
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}{os.pathsep}{os.environ['PATH']}")
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        here = ["--scheduler", cluster.scheduler_address, "--no-cache"]
        uttt("sample", "--count", 30, "--ply", 50, "--output", "in.csv")
        options = [
            "analyze",
            "--input",
            "in.csv",
            "--threads",
            1,
            "--rules",
            "most-boards",
            "--distance",
        ]
        finish(start(*options, *here, "--output", "out.json", "--tally", "tally"))
        alone = uttt(*options, "--no-cache", "--format", "json", "--tally", "alone")
        assert Path("out.json").read_text() == alone
        assert json.loads(Path("tally").read_text()) == json.loads(Path("alone").read_text())
        assert not Path("out.json.log").exists()

        hurried = start("solve", "--input", "in.csv", "--nodes", 0, "--output", "few.csv", *here)
        notes = finish(hurried)
        unproved = sum(
            dict(row)["result"] not in ("win", "draw", "loss") for row in table("few.csv")
        )
        assert f"note: {unproved} rows are not fully proved" in notes

        # Cancelling, here by stopping the driver, ends a search that would never end by itself.
        driver = start(*endless_batch(), *here)
        wait_until(lambda: searches(psutil.Process()))
        driver.terminate()
        finish(driver, status=130)
        wait_until(lambda: not searches(psutil.Process()), 20)

        real = os.environ["PATH"].split(os.pathsep)[1] + "/uttt"
        Path("bin/uttt").write_text("#!/bin/sh\necho uttt 0.0.1\n")
        Path("bin/uttt").chmod(0o755)
        refused = start(*options, *here, "--output", "out.json", "--uttt", real)
        assert "has uttt 0.0.1" in finish(refused, status=1)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_the_driver_and_again_to_its_group_winds_down_once(start, number):
    driver = start(*endless_batch(), "--workers", 1)
    wait_until(lambda: searches(driver))
    family = driver.children(recursive=True)
    driver.send_signal(number)
    # Sent together, the two could merge before the driver sees them.
    time.sleep(0.02)
    os.killpg(driver.pid, number)
    notes = finish(driver, status=130).splitlines()
    assert [note for note in notes if note and "jobs done" not in note] == [
        "note: interrupted; the same command resumes"
    ]
    wait_until(lambda: are_gone(family), 5)


def test_a_signal_while_the_cluster_starts_winds_down_too(start):
    driver = start(*endless_batch(), "--workers", 1)

    def has_a_worker():
        with suppress(psutil.Error):
            return any("spawn_main" in " ".join(child.cmdline()) for child in driver.children())

    wait_until(has_a_worker)
    os.killpg(driver.pid, signal.SIGTERM)
    assert finish(driver, status=130).strip() == "note: interrupted; the same command resumes"


def test_a_hang_up_winds_down_with_no_terminal_to_write_to(start):
    near, far = pty.openpty()
    driver = start("prove", "start", "--workers", 1, stderr=far)
    os.close(far)
    wait_until(lambda: searches(driver))
    family = driver.children(recursive=True)
    os.close(near)
    os.killpg(driver.pid, signal.SIGHUP)
    finish(driver, status=130)
    wait_until(lambda: are_gone(family), 5)


def test_under_nohup_no_process_minds_a_hang_up(start):
    driver = start("prove", "start", "--workers", 1, "--job-nodes", 10**15, under=["nohup"])
    wait_until(lambda: searches(driver))
    # By then uttt has set its handlers.
    wait_until(lambda: any(search.cpu_times().user > 0.1 for search in searches(driver)))
    family = [driver, *driver.children(recursive=True)]
    os.killpg(driver.pid, signal.SIGHUP)
    time.sleep(1.5)
    assert [process for process in family if are_gone([process])] == []
    driver.terminate()
    finish(driver, status=130)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_lost_scheduler_is_one_error_and_ends_the_searches(start, own_cluster, number):
    address, scheduler, worker = own_cluster()
    driver = start(*endless_batch(), "--scheduler", address)
    running = wait_until(lambda: searches(worker))
    scheduler.send_signal(number)
    wait_until(lambda: are_gone([*running, driver]), 10)
    notes = finish(driver, status=1).splitlines()
    assert [note for note in notes if "jobs done" not in note and "waiting" not in note] == [
        f"error: lost the scheduler at {address}. The same command resumes"
    ]


def test_a_job_outlives_ten_workers_on_a_scheduler_that_allows_none(
    start, own_cluster, monkeypatch
):
    # The worker's uttt kills the worker, which is its grandparent, the first twelve times.
    Path("bin").mkdir()
    Path("bin/uttt").write_text(f"""#!{sys.executable}
import os, sys, psutil
with open({str(Path("deaths").resolve())!r}, "a") as deaths:
    if sys.argv[1] == "solve" and deaths.tell() < 12:
        print(end="x", file=deaths, flush=True)
        psutil.Process().parent().parent().kill()
os.execv({str(UTTT)!r}, sys.argv)
""")
    Path("bin/uttt").chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)
        address, _, _ = own_cluster()
    Path("in.txt").write_text(SUITE[0]["position"])
    command = ["solve", "--input", "in.txt", "--output", "out.csv", "--scheduler", address]
    assert "11 workers died with the same job" in finish(start(*command), status=1)
    assert Path("deaths").read_text() == "x" * 11
    finish(start(*command))
    assert Path("deaths").read_text() == "x" * 12
    assert dict(table("out.csv")[0])["result"] == SUITE[0]["result"]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_a_local_cluster_has_a_worker_for_each_core_that_it_may_use(start):
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    driver = start(*endless_batch(), under=one_core)
    wait_until(lambda: searches(driver))
    assert sum("spawn_main" in " ".join(child.cmdline()) for child in driver.children()) == 1


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        (["x.parquet"], "warning: x.parquet will hold text, not parquet"),
        (["x.json", "--format", "csv"], "warning: x.json will hold csv, not json"),
        (["x.CSV"], ""),
        (["x.dat", "--format", "csv"], ""),
        (["x"], ""),
    ],
)
def test_a_misleading_extension_gets_a_warning(start, options, warning):
    Path("empty.csv").write_text("position\n")
    notes = finish(start("solve", "--input", "empty.csv", "--output", *options))
    assert "".join(n for n in notes.splitlines() if options[0] in n).partition(";")[0] == warning


def test_bad_requests_are_refused_before_any_cluster_starts(start):
    Path("in.csv").write_text("start")
    Path("other.log").write_text("my notes")
    batch = ["solve", "--input", "in.csv", "--output"]
    assert "one file" in finish(start(*batch, "in.csv"), status=2)
    assert "one file" in finish(start(*batch, "out.csv", "--tally", "in.csv"), status=2)
    assert "--time" in finish(start(*batch, "out.csv", "--time", "soon"), status=2)
    assert "not the log" in finish(start(*batch, "out.csv", "--log", "other.log"), status=2)
    assert "move 1 for O" in finish(start("prove", "ee aa"), status=2)
    assert [Path(name).read_text() for name in ["in.csv", "other.log"]] == ["start", "my notes"]
