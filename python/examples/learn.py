"""From nothing to a model that picks moves, scored against perfect play.

It needs scikit-learn. Its one argument is the number of positions, 2,000 by default.
"""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingRegressor

import uttt


def features(planes: NDArray[Any], rows: NDArray[Any], moves: NDArray[Any]) -> NDArray[Any]:
    """Each move's board and cell, the board that it plays in, the one that it sends to, and all owners."""
    boards, cells = np.divmod(moves, 9)
    grid = planes.astype(np.int8).reshape(-1, 6, 9, 9)
    marks, owners = grid[:, 0] - grid[:, 1], grid[:, 3, :, 0] - grid[:, 4, :, 0]
    is_closed = grid[:, 3:, :, 0].max(axis=1)
    here, there = marks[rows, boards], marks[rows, cells]
    counts = [(board == side).sum(axis=1) for board in (here, there) for side in (1, -1)]
    return np.column_stack(
        [boards, cells, here, there, is_closed[rows, cells], owners[rows], *counts]
    )


count = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
arrays = uttt.Solver().label(uttt.sample(count, ply=(42, 50), policy="engine"))
legal, value = arrays["legal"], arrays["value"]
assert not np.isnan(value[legal]).any(), "leaving out the hard ones would bias the score"

# What a move costs is what matters, and only where some move costs something.
regret = np.nanmax(value, axis=1, keepdims=True) - value
rows, moves = np.nonzero(legal & (regret > 0).any(axis=1, keepdims=True))
inputs, is_test = features(arrays["planes"], rows, moves), rows % 5 == 0
model = HistGradientBoostingRegressor(random_state=1)
model.fit(inputs[~is_test], regret[rows, moves][~is_test])

guess = np.full(value.shape, np.inf)
guess[rows, moves] = model.predict(inputs)
tested = np.unique(rows[is_test])
is_best = regret[tested] == 0
score = is_best[np.arange(len(tested)), guess[tested].argmin(axis=1)].mean()
chance = (is_best.sum(axis=1) / legal[tested].sum(axis=1)).mean()
print(
    f"In {len(tested)} new positions, the model's move is perfect in {score:.0%}; a random one in {chance:.0%}"
)
