"""Draw Coppice's speed-ups as SVG, from the table of `bench/cholesky` beside one other solver.

Usage: chart.py < TABLE > CHART.svg
"""

import math
import statistics
import sys
from collections.abc import Iterator
from html import escape

PANELS = {"Total ratio": "Matrix to solution", "Factor ratio": "Refactor", "Solve ratio": "Solve"}
LABEL_WIDTH, PANEL_WIDTH, FIGURE_WIDTH = 130, 220, 55
TOP, ROW_HEIGHT = 62, 22
FASTER, SLOWER = "#1b7837", "#b2182b"

Row = dict[str, str]


def compared_rows(lines: list[str]) -> list[Row]:
    table = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line[:1] == "|"]
    rows = [dict(zip(table[0], cells, strict=True)) for cells in table[2:]]
    return [row for row in rows if all(row.get(column, "-") != "-" for column in PANELS)]


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f"<text x='{x:.0f}' y='{y:.0f}' {style}>{escape(words)}</text>"


def panel(left: int, title: str, speedups: list[float]) -> Iterator[str]:
    """Each panel has its own scale, from zero; the dashed line is the other solver."""
    scale = (PANEL_WIDTH - FIGURE_WIDTH) / max(1, *speedups)
    yield text(left, TOP - 10, title, "font-weight='bold'")
    for number, speedup in enumerate(speedups):
        y = TOP + number * ROW_HEIGHT
        colour = FASTER if speedup >= 1 else SLOWER
        yield f"<rect x='{left}' y='{y}' width='{speedup * scale:.1f}' height='15' fill='{colour}'/>"
        digits = max(0, 2 - math.floor(math.log10(max(1, speedup))))
        yield text(left + max(1, speedup) * scale + 5, y + 12, f"{speedup:.{digits}f}×")
    length = len(speedups) * ROW_HEIGHT
    yield f"<path d='M{left + scale:.1f} {TOP - 4}v{length}' stroke='black' stroke-dasharray='3'/>"


def chart(machine: str, rows: list[Row]) -> Iterator[str]:
    names = [row["Problem"] for row in rows] + ["geometric mean"]
    width = LABEL_WIDTH + len(PANELS) * PANEL_WIDTH
    height = TOP + (len(names) + 1) * ROW_HEIGHT
    yield (
        f"<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' "
        "font-family='sans-serif' font-size='13'><rect width='100%' height='100%' fill='white'/>"
    )
    title = f"Coppice's speed-up over {rows[0]['Solver']} (dashed)"
    yield text(8, 22, title, "font-size='16' font-weight='bold'")
    for number, name in enumerate(names):
        yield text(LABEL_WIDTH - 10, TOP + number * ROW_HEIGHT + 12, name, "text-anchor='end'")
    for number, (column, heading) in enumerate(PANELS.items()):
        speedups = [1 / float(row[column]) for row in rows]
        speedups.append(statistics.geometric_mean(speedups))
        yield from panel(LABEL_WIDTH + number * PANEL_WIDTH, heading, speedups)
    yield text(8, height - 8, ";".join(machine.split(";")[:2]), "fill='#555'")
    yield "</svg>"


def main() -> None:
    lines = sys.stdin.read().splitlines()
    rows = compared_rows(lines)
    if len({row["Solver"] for row in rows}) != 1:
        sys.exit("the table must compare Coppice with one other solver, each with its own ordering")
    print(*chart(lines[0], rows), sep="\n")


if __name__ == "__main__":
    main()
