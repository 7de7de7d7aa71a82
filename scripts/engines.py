"""Drives playing programs through the protocols that they speak.

Moves are algebraic here: `a1` is the bottom left of the 9x9 grid.
"""

import os
import shlex
import signal
import subprocess
import tempfile
from abc import ABC, abstractmethod
from contextlib import suppress

TAIL_BYTES = 4000
TAIL_LINES = 20


class Fault(Exception):
    """A program has ended, or has given an answer that cannot be played."""


def row_column(move: str) -> tuple[int, int]:
    return 9 - int(move[1]), ord(move[0]) - ord("a")


def algebraic(row: int, column: int) -> str:
    return f"{chr(ord('a') + column)}{9 - row}"


class Engine(ABC):
    """One run of a program, for one game."""

    takes_openings = True

    def __init__(self, command: str) -> None:
        self.command = command
        # A pipe would fill, and block a program that logs much.
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self.process = subprocess.Popen(
                shlex.split(command),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self.errors,
                text=True,
                errors="replace",
            )
        except OSError as error:
            self.errors.close()
            raise Fault(f"cannot run {command}: {error.strerror}") from error
        # The moves of the game that the program has been told, or has made.
        self.known = 0
        self.answer = ""

    def fault(self, what: str) -> Fault:
        # A program that is crashing needs a moment to say why.
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=1)
        status = self.process.returncode
        if status is None:
            state = "It was still running"
        elif status < 0:
            state = f"It was killed by signal {-status} ({signal.strsignal(-status)})"
        else:
            state = f"Its exit status was {status}"
        file = self.errors.fileno()
        tail = os.pread(file, TAIL_BYTES, max(0, os.fstat(file).st_size - TAIL_BYTES))
        lines = tail.decode(errors="replace").splitlines()[-TAIL_LINES:]
        heading = "Its standard error ends:" if lines else "Its standard error is empty."
        return Fault("\n  ".join([f"{self.command} {what}\n{state}. {heading}", *lines]))

    def send(self, line: str) -> None:
        assert self.process.stdin is not None
        try:
            print(line, file=self.process.stdin, flush=True)
        except BrokenPipeError as error:
            raise self.fault("ended without an answer") from error

    def receive(self, first_word: str = "") -> list[str]:
        """The words of the next line that starts so."""
        assert self.process.stdout is not None
        for line in self.process.stdout:
            if line.strip() and line.startswith(first_word):
                self.answer = line.strip()
                return line.split()
        raise self.fault("ended without an answer")

    def malformed(self) -> Fault:
        return self.fault(f"gave the malformed answer {self.answer!r}")

    def receive_pair(self) -> tuple[int, int]:
        """Two numbers from 0 to 8."""
        words = self.receive()[:2]
        if len(words) < 2 or not all(word.isdecimal() and int(word) < 9 for word in words):
            raise self.malformed()
        return int(words[0]), int(words[1])

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()
        self.errors.close()

    @abstractmethod
    def begin(self, rules: str) -> None: ...

    @abstractmethod
    def move(self, game: list[str], legal: list[str], milliseconds: int) -> str: ...


class Ugi(Engine):
    def begin(self, rules: str) -> None:
        self.send("ugi")
        self.receive("ugiok")
        self.send(f"setoption name Rules value {rules}\nuginewgame\nisready")
        self.receive("readyok")

    def set_position(self, game: list[str]) -> None:
        self.send(" ".join(["position startpos", *(["moves", *game] if game else [])]))

    def move(self, game: list[str], legal: list[str], milliseconds: int) -> str:
        self.set_position(game)
        self.send(f"go movetime {milliseconds}")
        words = self.receive("bestmove")
        if len(words) < 2:
            raise self.malformed()
        return words[1]


class CodinGame(Engine):
    """Such a program plays from the empty board, at the speed that it was built for."""

    takes_openings = False

    def begin(self, rules: str) -> None:
        """The protocol has no greeting."""

    def move(self, game: list[str], legal: list[str], milliseconds: int) -> str:
        last = row_column(game[-1]) if game else (-1, -1)
        squares = [f"{row} {column}" for row, column in [last, *map(row_column, legal)]]
        self.send("\n".join([squares[0], str(len(legal)), *squares[1:]]))
        return algebraic(*self.receive_pair())


class Crossfish(Engine):
    """The protocol of crossfish's `match` argument, with moves as board and cell."""

    def begin(self, rules: str) -> None:
        # Its first search fills its tables, which must not count against its time.
        self.send("GO 1\nNEW")
        self.receive()

    def move(self, game: list[str], legal: list[str], milliseconds: int) -> str:
        for row, column in map(row_column, game[self.known :]):
            self.send(f"APPLY {row // 3 * 3 + column // 3} {row % 3 * 3 + column % 3}")
        self.known = len(game) + 1
        self.send(f"GO {milliseconds}")
        board, cell = self.receive_pair()
        return algebraic(board // 3 * 3 + cell // 3, board % 3 * 3 + cell % 3)


PROTOCOLS: dict[str, type[Engine]] = {"ugi": Ugi, "codingame": CodinGame, "crossfish": Crossfish}
