"""Other processors and systems search alike, and share their files with this one.

An old x86-64 is always emulated. `scripts/test-systems` adds the programs in UTTT_ARM and UTTT_WINDOWS.
"""

import csv
import io
import os
import platform
import pty
import re
import select
import shutil
import subprocess
import termios
import urllib.request
import warnings
from pathlib import Path

import pytest
from conftest import ROOT, UTTT, table, uttt, wait_until
from pages import DRAWN

OTHERS = {}
if platform.machine() == "x86_64":
    OTHERS["old x86-64"] = ["qemu-x86_64", "-cpu", "qemu64", UTTT]
if "UTTT_ARM" in os.environ:
    OTHERS["arm"] = ["qemu-aarch64", os.environ["UTTT_ARM"]]
if "UTTT_WINDOWS" in os.environ:
    OTHERS["windows"] = ["wine", os.environ["UTTT_WINDOWS"]]

on_windows = pytest.mark.skipif("windows" not in OTHERS, reason="run scripts/test-systems")


def runner(system):
    def run(*arguments, typed=""):
        command = [*OTHERS[system], *map(str, arguments)]
        return subprocess.run(
            command, input=typed, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    return run


@pytest.fixture(params=OTHERS)
def other(request):
    return runner(request.param)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_it_searches_the_same_nodes(other):
    positions = table("sample", "--count", 12, "--ply", 43, "--policy", "engine")
    Path("in.txt").write_text("".join(row["position"] + "\n" for row in positions))
    solve = ["solve", "--input", "in.txt", "--threads", 1, "--no-cache", "--time", "none"]
    found, own = rows(other(*solve, "--format", "csv")), table(*solve)
    assert sum(int(row["nodes"]) for row in own) > 1000
    assert [(row["line"], row["nodes"]) for row in found] == [
        (row["line"], row["nodes"]) for row in own
    ]


def test_its_files_open_here_and_ours_there(other):
    for number, (writer, reader) in enumerate([(other, uttt), (uttt, other)]):
        cache, proof, game = f"caché {number}.bin", f"proof {number}.txt", f"game {number}.txt"
        writer("solve", DRAWN, "--cache", cache, "--certificate", proof, "--time", "none")
        assert rows(reader("solve", DRAWN, "--cache", cache, "--format", "csv"))[0]["nodes"] == "0"
        assert rows(reader("verify", proof, "--format", "csv"))[0]["result"] == "draw"
        writer("play", "ee", "--as", "both", "--save", game, typed="ea\n")
        assert reader("show", game, "--to", "letters").strip() == "ee ea"


def test_it_merges_caches(other):
    shutil.copy(ROOT / "tests" / "samples" / "cache-v1.bin", "old.bin")
    uttt("solve", DRAWN)
    before = {row["position"] for row in table("cache", "export")}
    other("cache", "merge", "old.bin")
    added = {row["position"] for row in table("cache", "export", "--cache", "old.bin")}
    assert {row["position"] for row in table("cache", "export")} == before | added


@on_windows
def test_it_plays_a_match_against_a_program():
    engine = "ugi:" + "Z:" + OTHERS["windows"][1].replace("/", "\\") + " ugi --level 1"
    options = ["--games", 2, "--margin", "1m", "--startup", "1m", "--format", "csv"]
    [row] = rows(runner("windows")("match", engine, "random", *options))
    assert (row["games"], row["forfeits"]) == ("2", "0")


class Console:
    """`uttt.exe` in a console of Wine's. That shows escape codes as text, so colours cannot be seen."""

    def __init__(self, *arguments):
        self.arguments = arguments
        self.start()

    def start(self):
        self.master, slave = pty.openpty()
        termios.tcsetwinsize(slave, (40, 200))
        self.output = b""
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *OTHERS["windows"], *self.arguments],
            env={**os.environ, "NO_COLOR": "1"},
            **dict.fromkeys(["stdin", "stdout", "stderr"], slave),
        )

    def text(self):
        while select.select([self.master], [], [], 0)[0]:
            self.output += os.read(self.master, 65536)
        return self.output.decode(errors="replace")

    def starts_with(self, pattern):
        """A start in Wine's console can fail, for no known cause, so it gets a second try."""
        try:
            return self.wait_for(pattern)
        except AssertionError:
            warnings.warn(f"status {self.process.poll()} after {self.text()!r}", stacklevel=2)
        self.process.kill()
        self.start()
        return self.wait_for(pattern)

    def wait_for(self, pattern):
        return wait_until(lambda: re.search(pattern, self.text()))[0]

    def press(self, keys):
        os.write(self.master, keys.encode())

    def status(self):
        wait_until(lambda: self.text() and self.process.poll() is not None)
        return self.process.returncode


@on_windows
def test_ctrl_c_keeps_what_was_found():
    console = Console("solve", "ee", "--time", "none", "--threads", "1", "--output", "out.csv")
    console.starts_with("nodes")
    console.press("\x03")
    assert console.status() == 130
    assert rows(Path("out.csv").read_text())[0]["result"] == "unknown"


@on_windows
def test_a_double_click_opens_the_board():
    browser, opened = Path("browser").resolve(), Path("opened").resolve()
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)
    opened.touch()
    key = r"HKCU\Software\Wine\WineBrowser"
    subprocess.run(["wine", "reg", "add", key, "/v", "Browsers", "/d", browser, "/f"], check=True)
    console = Console()
    address = console.starts_with(r"http://127\.0\.0\.1:\d+/")
    # Wine deadlocks if Ctrl-C comes while it is starting a program.
    assert wait_until(opened.read_text).strip() == address
    with urllib.request.urlopen(address) as page:
        assert b"Analyse a game" in page.read()
    console.press("\x03")
    assert console.status() == 130
    # A script has no console, and gets the help as on any system.
    piped = subprocess.run(OTHERS["windows"], input="", capture_output=True, text=True, check=False)
    assert piped.returncode == 2 and "Usage" in piped.stderr


@on_windows
def test_a_game_is_drawn_and_played_in_a_console():
    console = Console("play", "--as", "both", "--save", "game.txt")
    console.starts_with("━━━┓")
    console.press("ee\r")
    wait_until(lambda: console.text() and Path("game.txt").exists())
    console.press("q")
    assert console.status() == 0
    assert uttt("show", "game.txt", "--to", "letters").strip() == "ee"


@on_windows
def test_it_reads_what_powershell_redirects():
    windows = runner("windows")
    sampled = windows("sample", "--count", 3, "--ply", 55)
    Path("mes parties é.csv").write_text(sampled, encoding="utf-16", newline="\r\n")
    solved = rows(windows("solve", "--input", "mes parties é.csv", "--format", "csv"))
    assert [row["position"] for row in solved] == [row["position"] for row in rows(sampled)]


@on_windows
def test_it_needs_only_the_libraries_of_windows():
    command = ["x86_64-w64-mingw32-objdump", "--private-headers", OTHERS["windows"][1]]
    libraries = re.findall(r"DLL Name: (.*)\.dll", subprocess.check_output(command, text=True))
    own = "api-ms-win-.*|advapi32|bcryptprimitives|combase|kernel32|msvcrt|ntdll|ole32|oleaut32|pdh|powrprof|psapi|rpcrt4|shell32|user32|userenv|ws2_32"
    assert libraries and [name for name in libraries if not re.fullmatch(own, name.lower())] == []
