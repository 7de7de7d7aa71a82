"""What it would cost to solve each rule set, and the first moves that `open` leaves unsettled."""

from publish import put_table

from .measure import REPEATABLE, RULES, Lab, Table, read_table

NODES = {"start": 40_000_000, "first move": 4_000_000}
# A round figure for one core of a cluster.
NODES_A_SECOND = 4e6
SECONDS_A_YEAR = 31_557_600
COLUMNS = ["nodes", "nodes_low", "nodes_high"]


def measure(lab: Lab) -> Table:
    def forecast(task: tuple[str, str]) -> dict[str, str]:
        rules, move = task
        nodes = NODES["first move" if move else "start"]
        [row] = lab.rows(
            "forecast", move or "start", "--rules", rules, "--nodes", str(nodes), *REPEATABLE
        )
        return {"rules": rules, "move": move} | {name: row[name] for name in COLUMNS}

    unsettled = [
        ("open", row["move"])
        for row in read_table("first-moves")
        if (row["rules"], row["result"]) == ("open", "unknown")
    ]
    return list(lab.pool.map(forecast, [(rules, "") for rules in RULES] + unsettled))


def rough(number: float) -> str:
    digit, power = f"{number:.0e}".split("e")
    return f"{digit} × 10^{int(power)}"


def cells(row: dict[str, str]) -> list[str]:
    nodes, low, high = (float(row[name]) for name in COLUMNS)
    if low == high:
        return [f"{nodes:,.0f} (measured)", "", "none"]
    years = float(f"{nodes / NODES_A_SECOND / SECONDS_A_YEAR:.0e}")
    return [rough(nodes), f"{rough(low)} to {rough(high)}", f"{years:,.0f}"]


def update() -> None:
    table = read_table("forecasts")
    starts = [[f"`{row['rules']}`", *cells(row)] for row in table if not row["move"]]
    ranked = sorted((row for row in table if row["move"]), key=lambda row: float(row["nodes"]))
    ends = [
        [
            f"`open` after `{row['move']}`, the {word} of the {len(ranked)} unsettled first moves",
            *cells(row),
        ]
        for row, word in [(ranked[0], "cheapest"), (ranked[-1], "dearest")]
    ]
    put_table(
        "cluster.md", "forecasts", ["Game", "Nodes", "Likely range", "Core-years"], starts + ends
    )
