#!/usr/bin/env python3
"""Sum up what `bench/cholesky` printed beside one other solver: as an SVG chart, or a short table.

Usage: chart.py [--table] < OUTPUT

OUTPUT may hold several runs. Each figure is then the median of its runs.
"""

import math
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator
from html import escape

PANELS = {"Total": "Matrix to solution", "Factor": "Refactor", "Solve": "Solve"}
PAIRED_COLUMNS = ["Entries of L", "Analyse", *PANELS, "Peak GPU GB"]
LABEL_WIDTH, PANEL_WIDTH, FIGURE_WIDTH = 130, 220, 55
TOP, ROW_HEIGHT = 62, 22
FASTER, SLOWER = "#1b7837", "#b2182b"
OURS = "Coppice"


class Comparison:
    def __init__(self, lines: list[str]) -> None:
        """A failed run is refused, since leaving it out would flatter the mean."""
        table = [
            [cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line[:2] == "| "
        ]
        self.runs: dict[tuple[str, str], list[dict[str, str]]] = defaultdict(list)
        for cells in table:
            if cells != table[0]:
                row = dict(zip(table[0], cells, strict=True))
                if row["Backward error"].endswith(("WRONG", "FAILED")):
                    sys.exit(f"{row['Solver']} did not solve {row['Problem']}")
                self.runs[row["Problem"], row["Solver"]].append(row)
        self.problems = list(dict.fromkeys(problem for problem, _ in self.runs))
        others = {solver for _, solver in self.runs} - {OURS}
        if len(others) != 1 or len(self.runs) != 2 * len(self.problems):
            sys.exit("each problem must compare Coppice with the same one other solver")
        self.other = others.pop()

    def median(self, problem: str, solver: str, column: str) -> float:
        cells = [row[column] for row in self.runs[problem, solver]]
        if "-" in cells or any("†" in cell for cell in cells):
            sys.exit(f"{solver} on {problem} lacks '{column}', or was given its ordering")
        return statistics.median(map(float, cells))

    def ratios(self, column: str) -> list[float]:
        """The other solver's figure over ours, for each problem and then in the geometric mean."""
        each = [
            self.median(problem, self.other, column) / self.median(problem, OURS, column)
            for problem in self.problems
        ]
        return [*each, statistics.geometric_mean(each)]


def three_digits(figure: float) -> str:
    return f"{figure:#.3g}".replace("e+0", "e").replace("e+", "e").rstrip(".")


def short_table(both: Comparison) -> Iterator[str]:
    yield f"| Problem | n | Flops | {' | '.join(PAIRED_COLUMNS)} |"
    yield "|---|" + "--:|" * (2 + len(PAIRED_COLUMNS))
    for problem in both.problems:
        n, flops = (both.median(problem, OURS, column) for column in ("n", "Flops"))
        pairs = (
            " / ".join(three_digits(both.median(problem, by, column)) for by in (OURS, both.other))
            for column in PAIRED_COLUMNS
        )
        yield f"| {problem} | {n:,.0f} | {three_digits(flops)} | {' | '.join(pairs)} |"
    means = (f"**{both.ratios(column)[-1]:.2f}**" for column in PAIRED_COLUMNS)
    yield f"| **{both.other} over {OURS}, geometric mean** | | | {' | '.join(means)} |"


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


def chart(machine: str, both: Comparison) -> Iterator[str]:
    names = [*both.problems, "geometric mean"]
    width = LABEL_WIDTH + len(PANELS) * PANEL_WIDTH
    height = TOP + (len(names) + 1) * ROW_HEIGHT
    yield (
        f"<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' "
        "font-family='sans-serif' font-size='13'><rect width='100%' height='100%' fill='white'/>"
    )
    title = f"Coppice's speed-up over {both.other} (dashed)"
    yield text(8, 22, title, "font-size='16' font-weight='bold'")
    for number, name in enumerate(names):
        yield text(LABEL_WIDTH - 10, TOP + number * ROW_HEIGHT + 12, name, "text-anchor='end'")
    for number, (column, heading) in enumerate(PANELS.items()):
        yield from panel(LABEL_WIDTH + number * PANEL_WIDTH, heading, both.ratios(column))
    yield text(8, height - 8, ";".join(machine.split(";")[:2]), "fill='#555'")
    yield "</svg>"


def main() -> None:
    if sys.argv[1:] not in ([], ["--table"]):
        sys.exit(__doc__)
    lines = sys.stdin.read().splitlines()
    both = Comparison(lines)
    print(*(short_table(both) if sys.argv[1:] else chart(lines[0], both)), sep="\n")


if __name__ == "__main__":
    main()
