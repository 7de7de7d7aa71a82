"""Puts computed tables and plots into the docs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from suite import ROOT

DOCS = ROOT / "docs"
TEAL, GREY, ORANGE = "#0b7a6b", "#9a9ea4", "#b4530a"


def put_table(
    page: str, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Replaces the table that follows the comment `<!-- name -->`."""
    lines = "".join(
        f"| {' | '.join(map(str, row))} |\n" for row in [header, ["---"] * len(header), *rows]
    )
    path, mark = DOCS / page, f"<!-- {name} -->\n"
    text, count = re.subn(
        rf"{mark}(\|.*\n)*", lambda _: mark + lines, path.read_text(encoding="utf-8")
    )
    if count != 1:
        raise SystemExit(f"{path} has no single place for the table {name}")
    path.write_text(text, encoding="utf-8")


@contextmanager
def plot(name: str, height: float = 3.4) -> Iterator[Axes]:
    """Saves the same bytes for the same data."""
    with matplotlib.rc_context({"svg.hashsalt": name, "svg.fonttype": "none"}):
        figure = Figure(figsize=(7, height), layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        yield axes
        figure.savefig(DOCS / "images" / f"{name}.svg", metadata={"Date": None, "Creator": None})
