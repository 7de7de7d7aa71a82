"""The main lines of the opening, and how they change as the budget grows."""

from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from publish import put_table

from .measure import REPEATABLE, RULES, Lab, Table, read_table, write_table

PLIES, TOP = 8, 3
# Each run goes on from the one before.
NODES = [10_000_000, 50_000_000, 250_000_000, 1_300_000_000]
# A line with less search than this is not worth showing in `uttt explore`.
FEWEST_NODES = 100_000
BRANCHES = 3
COLUMNS = ["rules", "moves", "estimate", "nodes"]


def main_line(rows: Table) -> Table:
    return rows[:PLIES]


def measure(lab: Lab) -> Table:
    """Returns the last trees, and writes the table of each budget's main line."""

    def study(rules: str) -> list[Table]:
        with TemporaryDirectory() as folder:
            options = ["--rules", rules, "--plies", str(PLIES), "--top", str(TOP), *REPEATABLE]
            book = Path(folder) / "book"
            return [
                lab.rows("openings", *options, "--book", book, "--nodes", str(nodes))
                for nodes in NODES
            ]

    studies = list(lab.pool.map(study, RULES[:3]))
    write_table(
        "opening-budgets",
        [
            {"budget": str(budget)} | {name: row[name] for name in COLUMNS}
            for trees in studies
            for budget, tree in zip(accumulate(NODES), trees, strict=True)
            for row in main_line(tree)
        ],
    )
    return [
        {name: row[name] for name in COLUMNS}
        for trees in studies
        for row in trees[-1]
        if int(row["nodes"]) >= FEWEST_NODES
    ]


def x_score(row: dict[str, str]) -> float:
    estimate = float(row["estimate"])
    return estimate if len(row["moves"].split()) % 2 else 1 - estimate


def followed(tree: Table, start: str) -> str:
    """The line that goes on from `start` with the best move each time."""
    moves = [row["moves"] for row in tree]
    place = moves.index(start)
    while place + 1 < len(moves) and moves[place + 1].startswith(moves[place] + " "):
        place += 1
    return moves[place]


def best_lines(tree: Table) -> list[list[str]]:
    """The main line, and the lines that leave it for the least loss, the nearest first."""
    main = main_line(tree)[-1]["moves"].split()
    branches = [
        row
        for row in tree
        if (moves := row["moves"].split())[:-1] == main[: len(moves) - 1]
        and moves != main[: len(moves)]
    ]
    branches.sort(key=lambda row: abs(x_score(row) - x_score(tree[0])))
    lines = [[f"`{' '.join(main)}`", f"{x_score(tree[0]):.3f}"]]
    for row in branches[:BRANCHES]:
        ply, moves = len(row["moves"].split()), followed(tree, row["moves"]).split()
        moves[ply - 1] = f"**{moves[ply - 1]}**"
        lines.append([" ".join(moves), f"{x_score(row):.3f}"])
    return lines


def update() -> None:
    trees, budgets = read_table("openings"), read_table("opening-budgets")
    put_table(
        "findings.md",
        "openings",
        ["Rules", "Line", "X's score"],
        [
            [f"`{rules}`" if place == 0 else "", *line]
            for rules in RULES[:3]
            for place, line in enumerate(
                best_lines([row for row in trees if row["rules"] == rules])
            )
        ],
    )
    ends = [row for row in budgets if len(row["moves"].split()) == PLIES]
    put_table(
        "findings.md",
        "opening-budgets",
        ["Million nodes", *(f"`{rules}`" for rules in RULES[:3])],
        [
            [
                f"{budget // 10**6:,}",
                *(
                    f"`{row['moves']}` {x_score(row):.3f}"
                    for row in ends
                    if row["budget"] == str(budget)
                ),
            ]
            for budget in accumulate(NODES)
        ],
    )
