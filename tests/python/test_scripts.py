"""Data sets in pandas, and the match script."""

import io
import subprocess
import sys

import pandas as pd
from conftest import ROOT, UTTT, uttt


def test_an_analysis_loads_in_pandas_with_the_right_types():
    uttt("sample", "--count", 40, "--ply", "30-55", "--output", "positions.csv")
    text = uttt("analyze", "--input", "positions.csv", "--nodes", 20_000, "--format", "csv")
    moves = pd.read_csv(io.StringIO(text))
    kinds = {
        "b": ["best", "wins_board", "gives_free_move"],
        "i": ["ply", "nodes", "x_boards", "o_boards", "cells_left"],
        "f": ["estimate", "plies", "depth"],
    }
    for kind, columns in kinds.items():
        assert {moves[column].dtype.kind for column in columns} == {kind}
    assert moves["move"].str.fullmatch("[a-i]{2}").all()
    assert {"win", "unknown"} <= set(moves["result"])


def test_a_match_scores_paired_games():
    options = [
        "--games",
        "4",
        "--movetime",
        "2",
        "--uttt",
        UTTT,
        "--record",
        "games",
        "--rules",
        "most-boards",
    ]
    command = [sys.executable, ROOT / "scripts" / "match.py", "uttt ugi", *options]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    with open("games") as file:
        games = file.read().splitlines()
    assert [game.split()[:4] for game in games[::2]] == [game.split()[:4] for game in games[1::2]]
    score = 0
    for number, game in enumerate(games):
        ending = uttt("show", game, "--rules", "most-boards")
        assert "finished" in ending
        score += 0.5 if "it is a draw" in ending else f"finished: {'XO'[number % 2]} won" in ending
    assert f"uttt scored {score / 4:.1%}" in output
