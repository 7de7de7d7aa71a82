"""The tables of data/findings/."""

import csv
import io
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from suite import ROOT, read_suite, run

from . import small_boards

DATA = ROOT / "data" / "findings"
SEEDS = ROOT / "seeds"
PICTURE = ROOT / "docs" / "images" / "first-moves.svg"
RULES = ["standard", "tied-both", "most-boards", "open"]
POLICIES = ["engine", "random"]
REPEATABLE = ["--threads", "1", "--no-cache"]

Table = list[dict[str, str]]


@dataclass(frozen=True)
class Lab:
    binary: Path
    pool: Executor

    def rows(self, *arguments: str | Path) -> Table:
        return list(
            csv.DictReader(io.StringIO(run(self.binary, *arguments, "--format", "csv").output))
        )


def write_table(name: str, table: Table) -> None:
    with (DATA / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(table[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(table)


def read_table(name: str) -> Table:
    return read_suite(DATA / f"{name}.csv")


def ordinary(_: Lab) -> Table:
    positions = small_boards.reachable(take_turns=True)
    facts = {
        "games": small_boards.games(),
        "positions": len(positions),
        "classes": len(set(map(small_boards.least_image, positions))),
        "result": ["loss", "draw", "win"][small_boards.value() + 1],
        "small_boards": len(small_boards.reachable(take_turns=False)),
        "most_ultimate_positions": small_boards.most_positions(),
    }
    return [{name: str(fact) for name, fact in facts.items()}]


def sizes(lab: Lab) -> Table:
    distinct = {row["depth"]: row for row in lab.rows("perft", "9", "--distinct")}
    return [
        {"ply": row["depth"], "sequences": row["nodes"]}
        | {name: distinct.get(row["depth"], {}).get(name, "") for name in ["positions", "classes"]}
        for row in lab.rows("perft", "13", "--memory", "3GiB")
    ]


def simulations(lab: Lab) -> Table:
    games = {"random": "4000000", "engine": "2000"}
    return [
        lab.rows("simulate", "--rules", rules, "--policy", policy, "--games", games[policy])[0]
        for policy in POLICIES
        for rules in RULES
    ]


def first_moves(lab: Lab) -> Table:
    def analyse(rules: str) -> Table:
        effort: list[str | Path] = (
            ["--nodes", "40000000", "--svg", PICTURE]
            if rules == "standard"
            else ["--nodes", "13000000"]
        )
        rows = lab.rows("analyze", "--rules", rules, *effort, *REPEATABLE)
        # A mirror image of a move that was searched has no nodes of its own.
        return [
            {name: row[name] for name in ["rules", "move", "result", "estimate", "depth"]}
            for row in rows
            if row["nodes"] != "0"
        ]

    return [row for table in lab.pool.map(analyse, RULES) for row in table]


def variations(lab: Lab) -> Table:
    """The result of each seed position as it is, under other rules, and with a free move."""
    changes = {name: ["--rules", name] for name in RULES[:3]} | {"free_move": ["--board", "free"]}

    def solve(task: tuple[str, str]) -> Table:
        seeds = SEEDS / f"{task[0]}-positions.csv"
        return lab.rows(
            "solve", "--input", seeds, *changes[task[1]], "--nodes", "100000000", *REPEATABLE
        )

    tasks = [(policy, change) for policy in POLICIES for change in changes]
    solved = dict(zip(tasks, lab.pool.map(solve, tasks), strict=True))
    return [
        {"policy": policy, "position": row["position"]}
        | {change: solved[policy, change][index]["result"] for change in changes}
        for policy in POLICIES
        for index, row in enumerate(solved[policy, "standard"])
    ]


def shortest_game(lab: Lab) -> Table:
    lines = (SEEDS / "shortest-game.txt").read_text(encoding="utf-8").splitlines()
    moves = " ".join(line for line in lines if not line.startswith("#"))
    [end] = lab.rows(
        "analyze", moves, "--no-cache", "--svg", PICTURE.with_name("shortest-game.svg")
    )
    if end["move"] or (end["side"], end["result"]) != ("O", "loss"):
        raise SystemExit("seeds/shortest-game.txt is not a game that X has won")
    return [{"plies": end["ply"], "moves": moves, "position": end["position"]}]


TABLES: dict[str, Callable[[Lab], Table]] = {
    "ordinary": ordinary,
    "shortest-game": shortest_game,
    "simulations": simulations,
    "first-moves": first_moves,
    "variations": variations,
    "sizes": sizes,
}
