"""The main lines of the opening, and how they change as the budget grows."""

from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from .measure import REPEATABLE, RULES, Lab, Table, write_table

PLIES, TOP = 8, 3
# Each run goes on from the one before.
NODES = [10_000_000, 50_000_000, 250_000_000, 1_300_000_000]
# A line with less search than this is not worth showing in `uttt explore`.
FEWEST_NODES = 100_000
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
