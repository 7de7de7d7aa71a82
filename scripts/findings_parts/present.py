"""The tables and plots of docs/findings.md, from data/findings/."""

import math
import statistics
from collections import Counter
from functools import partial

from publish import GREY, ORANGE, TEAL, plot, put_table

from .measure import POLICIES, RULES, Table, read_table

SCORES = {"loss": 0.0, "draw": 0.5, "win": 1.0}
put = partial(put_table, "findings.md")


def count(text: str) -> str:
    return f"{int(text):,}" if text else ""


def scientific(number: float) -> str:
    digits, power = f"{number:.2e}".split("e")
    return f"{digits} × 10^{int(power)}"


def share(part: int, whole: int) -> str:
    return f"{part:,} ({part / whole:.1%})"


def size() -> None:
    sizes, [ordinary] = read_table("sizes"), read_table("ordinary")
    names = ["sequences", "positions", "classes"]
    put(
        "sizes",
        ["Ply", "Sequences", "Positions", "Classes"],
        [[row["ply"], *(count(row[name]) for name in names)] for row in sizes],
    )
    with plot("sizes") as axes:
        for name, colour, style in zip(names, [GREY, TEAL, ORANGE], ["o-", "x", "s-"], strict=True):
            known = [row for row in sizes if row[name]]
            axes.semilogy(
                [int(row["ply"]) for row in known],
                [int(row[name]) for row in known],
                style,
                color=colour,
                label=name,
            )
        axes.axhline(
            int(ordinary["games"]),
            color="black",
            linestyle=":",
            label="all games of ordinary tic-tac-toe",
        )
        axes.set(xlabel="ply", ylabel="count", xticks=range(1, len(sizes) + 1))
        axes.legend(frameon=False)
    [games] = [
        row
        for row in read_table("simulations")
        if (row["policy"], row["rules"]) == ("random", "standard")
    ]
    estimate, error = float(games["possible_games"]), float(games["possible_games_error"])
    bound = int(ordinary["most_ultimate_positions"])
    rounded_up = math.ceil(bound / 10 ** (len(str(bound)) - 3)) * 10 ** (len(str(bound)) - 3)
    rows = [
        [
            "Games",
            f"{count(ordinary['games'])} (**counted**)",
            f"{scientific(estimate)}, standard error {error / estimate:.0%} (**estimated**)",
        ],
        [
            "Positions",
            f"{count(ordinary['positions'])} (**counted**)",
            f"fewer than {scientific(rounded_up)} (**proved**)",
        ],
        [
            "Classes",
            f"{count(ordinary['classes'])} (**counted**)",
            "about an eighth of the positions (**estimated**)",
        ],
        [
            "States of one 3×3 board",
            f"{count(ordinary['positions'])} (**counted**)",
            f"at most {count(ordinary['small_boards'])} (**counted**)",
        ],
        ["Result with best play", f"{ordinary['result']} (**proved**)", "unknown"],
    ]
    put("comparison", ["", "Ordinary tic-tac-toe", "Ultimate"], rows)


def first_moves() -> None:
    table = read_table("first-moves")
    cell = {
        (row["rules"], row["move"]): f"{float(row['estimate']):.3f}"
        if row["result"] == "unknown"
        else f"{row['result']} (proved)"
        for row in table
    }
    ranked = [row["move"] for row in table if row["rules"] == "standard"]
    put(
        "first-moves",
        ["Rank", "Move", *(f"`{rules}`" for rules in RULES)],
        [
            [rank, f"`{move}`", *(cell[rules, move] for rules in RULES)]
            for rank, move in enumerate(ranked, 1)
        ],
    )


def advantage() -> None:
    table = read_table("simulations")

    def rate(row: dict[str, str], name: str) -> str:
        margin = (float(row[f"{name}_rate_high"]) - float(row[f"{name}_rate_low"])) / 2
        digits = 2 if row["policy"] == "random" else 1
        return f"{float(row[f'{name}_rate']):.{digits}%} ± {100 * margin:.{digits}f}"

    rows = [
        [
            row["policy"],
            f"`{row['rules']}`",
            count(row["games"]),
            rate(row, "x"),
            rate(row, "draw"),
            rate(row, "o"),
            f"{float(row['mean_plies']):.1f}",
        ]
        for row in table
    ]
    put("advantage", ["Play", "Rules", "Games", "X wins", "Draws", "O wins", "Mean plies"], rows)
    with plot("advantage") as axes:
        labels, left = [f"{row['policy']}, {row['rules']}" for row in table], [0.0] * len(table)
        for name, label, colour in [
            ("x", "X wins", TEAL),
            ("draw", "draws", GREY),
            ("o", "O wins", ORANGE),
        ]:
            shares = [100 * float(row[f"{name}_rate"]) for row in table]
            bars = axes.barh(labels, shares, left=left, color=colour, label=label)
            axes.bar_label(bars, fmt="%.0f", label_type="center", color="white")
            left = [start + width for start, width in zip(left, shares, strict=True)]
        axes.set(xlabel="percent of games", xlim=(0, 100))
        axes.invert_yaxis()
        axes.legend(frameon=False, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))


def pairs(table: Table, change: str) -> list[tuple[str, str]]:
    """The results before and after a change, where both are proved."""
    return [
        (row["standard"], row[change])
        for row in table
        if row["standard"] in SCORES and row[change] in SCORES
    ]


def changes() -> None:
    tables = {
        policy: [row for row in read_table("variations") if row["policy"] == policy]
        for policy in POLICIES
    }
    rows = []
    for rules in RULES[1:3]:
        for policy, table in tables.items():
            changed = [before for before, after in pairs(table, rules) if before != after]
            unproved = len(table) - len(pairs(table, rules))
            rows.append(
                [
                    f"`{rules}`",
                    policy,
                    f"{len(table):,}",
                    unproved,
                    share(len(changed), len(table)),
                    changed.count("draw"),
                    len(changed) - changed.count("draw"),
                ]
            )
    put(
        "rule-changes",
        [
            "Rules",
            "Play",
            "Positions",
            "Unproved",
            "Result changes",
            "From a draw",
            "From a win or loss",
        ],
        rows,
    )

    rows, forced = (
        [],
        {
            policy: [row for row in table if "@" in row["position"]]
            for policy, table in tables.items()
        },
    )
    for policy, table in forced.items():
        proved = pairs(table, "free_move")
        steps, gains = Counter(proved), [SCORES[after] - SCORES[before] for before, after in proved]
        if min(gains) < 0:
            raise SystemExit("a free move made a result worse, which cannot be")
        margin = 1.96 * statistics.stdev(gains) / math.sqrt(len(gains))
        better = [
            share(steps[step], len(table))
            for step in [("loss", "draw"), ("draw", "win"), ("loss", "win")]
        ]
        rows.append(
            [
                policy,
                f"{len(table):,}",
                len(table) - len(proved),
                share(gains.count(0), len(table)),
                *better,
                f"{statistics.mean(gains):.3f} ± {margin:.3f}",
            ]
        )
    put(
        "free-move",
        [
            "Play",
            "Positions",
            "Unproved",
            "No change",
            "Loss to draw",
            "Draw to win",
            "Loss to win",
            "Mean gain",
        ],
        rows,
    )
    with plot("free-move", height=2.8) as axes:
        for offset, column, label, colour in [
            (-0.2, "standard", "sent to a board", GREY),
            (0.2, "free_move", "with a free move", TEAL),
        ]:
            results = Counter(row[column] for row in forced["engine"])
            axes.bar_label(
                axes.bar(
                    [place + offset for place in range(3)],
                    [results[name] for name in SCORES],
                    0.4,
                    color=colour,
                    label=label,
                )
            )
        axes.set_xticks(range(3), [f"proved {name}" for name in SCORES])
        axes.set(ylabel="positions from engine play")
        axes.legend(frameon=False)


def update() -> None:
    size()
    first_moves()
    advantage()
    changes()
    put(
        "shortest-game",
        ["Plies", "Moves"],
        [[row["plies"], f"`{row['moves']}`"] for row in read_table("shortest-game")],
    )
