"""Drives playing programs through the protocols that they speak.

Moves are algebraic here: `a1` is the bottom left of the 9x9 grid.
"""

import shlex
import subprocess
from abc import ABC, abstractmethod


def row_column(move: str) -> tuple[int, int]:
    return 9 - int(move[1]), ord(move[0]) - ord("a")


def algebraic(row: int, column: int) -> str:
    return f"{chr(ord('a') + column)}{9 - row}"


class Engine(ABC):
    """One run of a program, for one game."""

    takes_openings = True

    def __init__(self, command: str, rules: str) -> None:
        self.command = command
        try:
            self.process = subprocess.Popen(
                shlex.split(command),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
        except OSError as error:
            raise SystemExit(f"cannot run {command}: {error.strerror}") from error
        # The moves of the game that the program has been told, or has made.
        self.known = 0

    def send(self, line: str) -> None:
        assert self.process.stdin is not None
        try:
            print(line, file=self.process.stdin, flush=True)
        except BrokenPipeError as error:
            raise SystemExit(f"{self.command} has ended") from error

    def receive(self, first_word: str = "") -> list[str]:
        """The words of the next line that starts so."""
        assert self.process.stdout is not None
        for line in self.process.stdout:
            if line.strip() and line.startswith(first_word):
                return line.split()
        raise SystemExit(f"{self.command} ended without an answer")

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    @abstractmethod
    def move(self, game: list[str], legal: list[str], milliseconds: int) -> str: ...


class Ugi(Engine):
    def __init__(self, command: str, rules: str) -> None:
        super().__init__(command, rules)
        self.send("ugi")
        self.receive("ugiok")
        self.send(f"setoption name Rules value {rules}\nuginewgame\nisready")
        self.receive("readyok")

    def set_position(self, game: list[str]) -> None:
        self.send(" ".join(["position startpos", *(["moves", *game] if game else [])]))

    def move(self, game: list[str], legal: list[str], milliseconds: int) -> str:
        self.set_position(game)
        self.send(f"go movetime {milliseconds}")
        return self.receive("bestmove")[1]


class CodinGame(Engine):
    """Such a program plays from the empty board, at the speed that it was built for."""

    takes_openings = False

    def move(self, game: list[str], legal: list[str], milliseconds: int) -> str:
        last = row_column(game[-1]) if game else (-1, -1)
        squares = [f"{row} {column}" for row, column in [last, *map(row_column, legal)]]
        self.send("\n".join([squares[0], str(len(legal)), *squares[1:]]))
        row, column = self.receive()[:2]
        return algebraic(int(row), int(column))


class Crossfish(Engine):
    """The protocol of crossfish's `match` argument, with moves as board and cell."""

    def __init__(self, command: str, rules: str) -> None:
        super().__init__(command, rules)
        # Its first search fills its tables, which must not count against its time.
        self.send("GO 1\nNEW")
        self.receive()

    def move(self, game: list[str], legal: list[str], milliseconds: int) -> str:
        for row, column in map(row_column, game[self.known :]):
            self.send(f"APPLY {row // 3 * 3 + column // 3} {row % 3 * 3 + column % 3}")
        self.known = len(game) + 1
        self.send(f"GO {milliseconds}")
        board, cell = map(int, self.receive()[:2])
        return algebraic(board // 3 * 3 + cell // 3, board % 3 * 3 + cell % 3)


PROTOCOLS: dict[str, type[Engine]] = {"ugi": Ugi, "codingame": CodinGame, "crossfish": Crossfish}
