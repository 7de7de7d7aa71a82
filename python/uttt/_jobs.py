"""The jobs that need no solver."""

from os import PathLike

from . import _native
from ._native import Position
from ._rows import Claim


def perft(position: Position | str, depth: int, *, threads: int | None = None) -> int:
    """The number of sequences of exactly `depth` moves."""
    return _native.perft(position, depth, threads)


def sample(
    count: int,
    ply: int | tuple[int, int] | range = 40,
    *,
    policy: str = "random",
    x: str | None = None,
    o: str | None = None,
    start: Position | str = "start",
    rules: str | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> list[Position]:
    """Distinct positions of unfinished games, the same ones as `uttt sample` gives.

    `ply` is the number of marks, or its lowest and highest. `x` and `o` replace `policy` for a side.
    """
    if rules is not None:
        start = Position(str(start), rules)
    if isinstance(ply, range):
        if ply.step != 1:
            raise ValueError("a range of plies must have the step 1")
        ply = (ply.start, ply.stop - 1)
    plies = ply if isinstance(ply, tuple | list) else (ply, ply)
    return _native.sample(start, count, plies, (x or policy, o or policy), seed, threads)


def verify(path: str | PathLike[str]) -> Claim:
    """Checks a certificate against the plain rules. A false one raises CertificateError."""
    position, result = _native.verify(path)
    return Claim(str(position), position.rules, result)
