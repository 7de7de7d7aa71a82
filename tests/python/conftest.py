"""These tests drive the binary that `cargo test` builds, or the one named by UTTT_BINARY."""

import os
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
UTTT = Path(os.environ.get("UTTT_BINARY", ROOT / "target" / "debug" / "uttt")).resolve()
SAVED_GAME = ROOT / "tests" / "samples" / "game-v1.txt"


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UTTT_CACHE", str(tmp_path / "cache.bin"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{UTTT.parent}{os.pathsep}{os.environ['PATH']}")


def uttt(*arguments, check=True):
    command = [UTTT, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=check).stdout


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value
