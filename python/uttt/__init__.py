"""An exact solver and analysis toolkit for Ultimate Tic-Tac-Toe.

>>> import uttt
>>> position = uttt.Position("ee ea ac")
>>> uttt.Solver().solve(position, time=0.1).result
'unknown'

A `result` is only ever proved, and is for the side to move. Guesses are in `estimate`.
"""

from importlib.metadata import version

from ._jobs import perft, sample, verify
from ._native import CertificateError, Position, mirror_move, move_index, move_name
from ._rows import Claim, Grades, MoveAnalysis, Result, ReviewedMove, Solution, to_frame
from ._solver import Solver

__version__ = version("uttt")

__all__ = [
    "CertificateError",
    "Claim",
    "Grades",
    "MoveAnalysis",
    "Position",
    "Result",
    "ReviewedMove",
    "Solution",
    "Solver",
    "mirror_move",
    "move_index",
    "move_name",
    "perft",
    "sample",
    "to_frame",
    "verify",
]
