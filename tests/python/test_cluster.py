"""Real two-worker clusters on loopback, against the answers of one machine."""

import csv
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, uttt, wait_until
from distributed import LocalCluster

with (ROOT / "data" / "solve-suite.csv").open() as suite:
    SUITE = list(csv.DictReader(suite))
TIER_28 = sorted(
    (row for row in SUITE if row["tier"] == "28" and row["prototype_nodes"].isdigit()),
    key=lambda row: int(row["prototype_nodes"]),
)


@pytest.fixture
def start():
    drivers = []

    def start(*arguments):
        command = [sys.executable, ROOT / "scripts" / "cluster.py", *map(str, arguments)]
        drivers.append(
            psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        )
        return drivers[-1]

    yield start
    for driver in drivers:
        with suppress(psutil.Error):
            for process in [*driver.children(recursive=True), driver]:
                process.kill()


def finish(driver, status=0):
    output, errors = driver.communicate(timeout=180)
    assert driver.returncode == status, errors
    return output + errors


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
        finish(start(*options, *here, "--output", "out.json"))
        assert Path("out.json").read_text() == uttt(*options, "--no-cache", "--format", "json")
        assert not Path("out.json.log").exists()

        hurried = start("solve", "--input", "in.csv", "--nodes", 0, "--output", "few.csv", *here)
        notes = finish(hurried)
        unproved = sum(
            dict(row)["result"] not in ("win", "draw", "loss") for row in table("few.csv")
        )
        assert f"note: {unproved} rows are not fully proved" in notes

        # Cancelling, here by stopping the driver, ends a search that would never end by itself.
        Path("start.txt").write_text("start")
        driver = start(
            "solve", "--input", "start.txt", "--output", "never.csv", "--time", "none", *here
        )
        wait_until(lambda: searches(psutil.Process()))
        driver.terminate()
        finish(driver, status=130)
        wait_until(lambda: not searches(psutil.Process()), 20)

        real = os.environ["PATH"].split(os.pathsep)[1] + "/uttt"
        Path("bin/uttt").write_text("#!/bin/sh\necho uttt 0.0.1\n")
        Path("bin/uttt").chmod(0o755)
        refused = start(*options, *here, "--output", "out.json", "--uttt", real)
        assert "has uttt 0.0.1" in finish(refused, status=1)


def test_bad_requests_are_refused_before_any_cluster_starts(start):
    Path("in.csv").write_text("start")
    Path("other.log").write_text("my notes")
    batch = ["solve", "--input", "in.csv", "--output"]
    assert "one file" in finish(start(*batch, "in.csv"), status=2)
    assert "--time" in finish(start(*batch, "out.csv", "--time", "soon"), status=2)
    assert "not the log" in finish(start(*batch, "out.csv", "--log", "other.log"), status=2)
    assert "move 2" in finish(start("prove", "ee aa"), status=2)
    assert [Path(name).read_text() for name in ["in.csv", "other.log"]] == ["start", "my notes"]
