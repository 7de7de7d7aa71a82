"""`uttt play` on a pseudo-terminal, read through a terminal emulator."""

import os
import pty
import select
import signal
import subprocess
import termios
from pathlib import Path

import pyte
import pytest
from conftest import UTTT, wait_until

LEAVE_SCREEN, RELEASE_MOUSE = b"\x1b[?1049l", b"\x1b[?1000l"


class Terminal:
    def __init__(self, *arguments):
        self.master, self.slave = pty.openpty()
        termios.tcsetwinsize(self.slave, (24, 80))
        self.modes, self.raw, self.screen = termios.tcgetattr(self.slave), b"", pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], self.slave)
        self.process = subprocess.Popen(
            [UTTT, "play", *arguments],
            env={**os.environ, "TERM": "xterm"},
            start_new_session=True,
            **streams,
        )

    def text(self):
        while select.select([self.master], [], [], 0)[0]:
            data = os.read(self.master, 65536)
            self.raw += data
            self.stream.feed(data)
        return "\n".join(self.screen.display)

    def press(self, keys, expected):
        os.write(self.master, keys.encode())
        wait_until(lambda: expected in self.text(), 20)

    def check_restored(self, status):
        wait_until(lambda: self.text() and self.process.poll() is not None, 20)
        self.text()
        assert self.process.returncode == status
        assert termios.tcgetattr(self.slave) == self.modes
        assert LEAVE_SCREEN in self.raw and RELEASE_MOUSE in self.raw


def test_keys_mouse_and_typing_make_moves_that_resume():
    terminal = Terminal("--as", "both")
    terminal.press("", "X may play")
    terminal.press("\r", "1. ee")
    terminal.press("\x1b[A\x1b[C\r", "1. ee e")
    terminal.press("u", "Took back")
    terminal.press("ea\r", "1. ee ea")
    terminal.press("\x1b[<0;14;2M", "2. ac")
    terminal.press("ab\r", "O was sent to board c")
    terminal.press("v", "estimates")
    terminal.press("t", "Try c")
    terminal.press("?", "Three marks in a line")
    terminal.press(" q", "saved")
    terminal.check_restored(0)
    [saved] = Path("uttt/games").iterdir()
    assert saved.read_text().endswith("1. ee ea\n2. ac\n")
    resumed = Terminal("--resume")
    resumed.press("", "2. ac")
    resumed.press("q", "saved")


@pytest.mark.parametrize("ending", ["\x03", signal.SIGTERM, signal.SIGHUP])
def test_the_terminal_is_restored_while_the_computer_thinks(ending):
    terminal = Terminal("--as", "O", "--level", "6", "--time", "10m")
    terminal.press("", "Thinking")
    if isinstance(ending, str):
        terminal.press(ending, "")
    else:
        terminal.process.send_signal(ending)
    terminal.check_restored(130)


def test_the_game_ends_when_its_terminal_is_closed():
    terminal = Terminal("--as", "both")
    terminal.press("", "X may play")
    terminal.press("\r", "1. ee")
    os.close(terminal.master)
    try:
        assert terminal.process.wait(20) in (0, 1)
    finally:
        terminal.process.kill()
