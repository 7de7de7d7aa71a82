"""The tables on the rules of thumb that players trade."""

import math
import statistics
from collections.abc import Callable
from itertools import groupby

from publish import put_table

from .measure import POLICIES, SEEDS, Lab, Table, read_table

# By each rule's policy: its wording, and whether a row of `analyze` follows it.
RULES_OF_THUMB: dict[str, tuple[str, Callable[[dict[str, str]], bool]]] = {
    "take-board": ("Take a board when you can", lambda row: row["wins_board"] == "true"),
    "no-free-move": ("Never give a free move", lambda row: row["gives_free_move"] == "false"),
    "same-cell": (
        "Play the cell that matches the board",
        lambda row: row["move"][0] == row["move"][1],
    ),
    "centre": ("Prefer centres", lambda row: row["move"][1] == "e"),
}
# The games with each colour against each opponent.
GAMES = {"random": 100_000, "level-1": 2000}
Z = 1.96


def share_best(moves: Table) -> float:
    return statistics.mean(row["best"] == "true" for row in moves)


def measure_choices(lab: Lab) -> Table:
    """How often a move that follows a rule is best, and how often any move is."""

    def positions(policy: str) -> list[Table]:
        seeds = SEEDS / f"{policy}-positions.csv"
        rows = lab.rows(
            "analyze", "--input", seeds, "--time", "none", "--threads", "1", "--no-cache"
        )
        if {row["result"] for row in rows} - {"win", "draw", "loss"}:
            raise SystemExit(f"a move of {seeds} is not proved")
        return [list(moves) for _, moves in groupby(rows, key=lambda row: row["position"])]

    table = []
    for policy, analysed in zip(POLICIES, lab.pool.map(positions, POLICIES), strict=True):
        for rule, (_, follows) in RULES_OF_THUMB.items():
            pairs = [
                (share_best(following), share_best(moves))
                for moves in analysed
                if 0 < len(following := list(filter(follows, moves))) < len(moves)
                and share_best(moves) < 1
            ]
            gains = [own - chance for own, chance in pairs]
            figures = {
                "best": statistics.mean(own for own, _ in pairs),
                "chance": statistics.mean(chance for _, chance in pairs),
                "margin": Z * statistics.stdev(gains) / math.sqrt(len(gains)),
            }
            table.append(
                {"rule": rule, "play": policy, "positions": str(len(pairs))}
                | {name: f"{figure:.5f}" for name, figure in figures.items()}
            )
    return table


def measure_games(lab: Lab) -> Table:
    """Each rule's results, over equally many games with each side. Random play is the yardstick."""
    table = []
    for rule in ["random", *RULES_OF_THUMB]:
        for opponent, games in GAMES.items():
            for seed, (side, x, o) in enumerate([("x", rule, opponent), ("o", opponent, rule)], 1):
                [row] = lab.rows(
                    "simulate", "--x", x, "--o", o, "--games", str(games), "--seed", str(seed)
                )
                counts = {"games": row["games"], "wins": row[f"{side}_wins"], "draws": row["draws"]}
                table.append({"rule": rule, "opponent": opponent, "side": side.upper()} | counts)
    return table


def score(sides: Table) -> str:
    """The mean over both sides, with its 95% interval."""
    means, variances = [], []
    for row in sides:
        wins, draws = (int(row[name]) / int(row["games"]) for name in ["wins", "draws"])
        means.append(wins + draws / 2)
        variances.append((wins + draws / 4 - means[-1] ** 2) / int(row["games"]))
    margin = Z * math.sqrt(sum(variances)) / len(sides)
    return f"{statistics.mean(means):.1%} ± {100 * margin:.1f}"


def update() -> None:
    names = {"random": "None: any legal move"} | {
        rule: words for rule, (words, _) in RULES_OF_THUMB.items()
    }
    choices = sorted(read_table("thumb-choices"), key=lambda row: list(names).index(row["rule"]))
    put_table(
        "findings.md",
        "thumb-choices",
        ["Rule", "Positions from", "Positions", "Its move is best", "By chance", "Gain, in points"],
        [
            [
                names[row["rule"]],
                f"{row['play']} play",
                row["positions"],
                f"{float(row['best']):.0%}",
                f"{float(row['chance']):.0%}",
                f"{100 * (float(row['best']) - float(row['chance'])):+.1f} ± {100 * float(row['margin']):.1f}",
            ]
            for row in choices
        ],
    )
    games = read_table("thumb-games")
    put_table(
        "findings.md",
        "thumb-games",
        [
            "Rule",
            *(f"Against `{opponent}`, {2 * count:,} games" for opponent, count in GAMES.items()),
        ],
        [
            [
                words,
                *(
                    score(
                        [row for row in games if (row["rule"], row["opponent"]) == (rule, opponent)]
                    )
                    for opponent in GAMES
                ),
            ]
            for rule, words in names.items()
        ],
    )
