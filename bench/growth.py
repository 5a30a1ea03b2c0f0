"""Measure each subcommand at a usual size and at ten times that, and print a Markdown table.

Usage: growth.py COPPICE [PATTERN [SCALE]]

PATTERN picks cases by their names, and SCALE multiplies the sizes. Times are of the processor, for
the whole process on one worker, and the best of two runs. Files are made in a temporary folder.
"""

import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

Text = Callable[[int], Iterable[str]]


class Case(NamedTuple):
    name: str
    size: int
    arguments: str  # {n} is the size; {square} and {cube} are its roots; {in} is the file
    text: Text | None = None


def scramble(number: int, bound: int) -> int:
    mixed = number * 0x9E3779B97F4A7C15 % 2**64
    return (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 % 2**64 % bound


def table(header: str, row: Callable[[int, int], str]) -> Text:
    def lines(n: int) -> Iterator[str]:
        yield header.format(n=n, less=n - 1, twice=2 * n)
        yield from (row(k, n) for k in range(1, n + 1))

    return lines


def arcs(ends: Callable[[int, int], tuple[int, int]]) -> Text:
    return table("from,to,km", lambda k, n: "v{},v{},{}".format(*ends(k, n), 1 + scramble(k, 99)))


def feeder(parent: Callable[[int], int]) -> Text:
    header = "from,to,r_ohm,x_ohm,p_kw,q_kvar"
    return table(header, lambda k, n: f"b{parent(k)},b{k},{1 / n},{1 / n},{1000 / n},0")


def matpower_case(n: int) -> Iterator[str]:
    yield "mpc.version = '2'; mpc.baseMVA = 10; mpc.gen = [1 0 0 0 0 1 10 1];\nmpc.bus = ["
    yield from (f"{k} {3 if k == 1 else 1} {1 / n} 0 0 0 1 1 0 11 1 2 0" for k in range(1, n + 1))
    yield "];\nmpc.branch = ["
    yield from (f"{1 + scramble(k, k)} {k + 1} .001 .001 0 0 0 0 0 0 1" for k in range(1, n))
    yield "];"


MARKET = "%%MatrixMarket matrix coordinate real "
ARROW = table(MARKET + "symmetric\n{n} {n} {twice}", lambda k, n: f"{k} 1 1\n{k} {k} {2 * n}")
BAND = table(MARKET + "symmetric\n{n} {n} {twice}", lambda k, n: f"{k} {k - 1 or 1} 1\n{k} {k} 4")
DIAGONAL = table(MARKET + "symmetric\n{n} {n} {n}", lambda k, n: f"{k} {k} 4")
SCATTER = table(
    MARKET + "general\n{n} {n} {n}", lambda k, n: f"{1 + k % (n // 8)} {1 + scramble(k, n)} 0.25"
)
NAMED = arcs(lambda k, n: (scramble(k, n // 8), scramble(k + n, n // 8)))
PATH = arcs(lambda k, n: (n - k, n - k + 1))
RING = arcs(lambda k, n: (k, k % n + 1))
STAR = arcs(lambda k, n: (0, k))
SCHEDULE = table(
    "from,to,days", lambda k, n: f"{k},{k + 1},-1\n{k},{k + scramble(k, 9) + 2},-{scramble(k, 97)}"
)
TRIANGLES = table("from,to", lambda k, n: f"{k},{k + 1}" + f"\n{k},{k - 2}" * (k % 3 == 0))
RISING = table("1", lambda k, n: str(k + 1))
SCENARIOS = table("label,scale", lambda k, n: f"t{k},{scramble(k, 100) / 100}")
METERS = table("time,bus,kw", lambda k, n: f"t{(k - 1) // 50},{2 + k % 50},{scramble(k, 50)}")

NOTHING = Case("nothing", 1, "chain 2 3 4")
CASES = (
    Case("solve, 2D grid", 100_000, "solve poisson2d:{square}"),
    Case("solve, 3D grid", 27_000, "solve poisson3d:{cube}"),
    Case("solve, tridiagonal file", 200_000, "solve {in} -o x", BAND),
    Case("solve, arrow file", 200_000, "solve {in}", ARROW),
    Case("solve, diagonal file", 200_000, "solve {in}", DIAGONAL),
    Case("solve, conjugate gradients in 3D", 125_000, "solve poisson3d:{cube} --method cg"),
    Case("spmv, 3D grid", 500_000, "spmv poisson3d:{cube} --check"),
    Case("spmv, scattered file", 500_000, "spmv {in} -o y", SCATTER),
    Case("scc, random names", 500_000, "scc {in} -o c --component-graph g --check", NAMED),
    Case("scc, grid", 500_000, "scc grid:{square}"),
    Case("scc, ring", 300_000, "scc {in}", RING),
    Case("scc, chain of triangles", 300_000, "scc {in} --sizes s", TRIANGLES),
    Case("scc, weak, path", 300_000, "scc {in} --weak", PATH),
    Case("toposort, path", 300_000, "toposort {in} -o o --check", PATH),
    Case("toposort, ring with its cycle in JSON", 300_000, "toposort {in} --json", RING),
    Case("toposort, condensed grid", 500_000, "toposort grid:{square} --condense"),
    Case("mst, random names", 500_000, "mst {in} -o f --trees t --check", NAMED),
    Case("mst, grid", 500_000, "mst grid:{square}"),
    Case("mst, path", 300_000, "mst {in} --check", PATH),
    Case("mst, star", 300_000, "mst {in}", STAR),
    Case("paths, random names", 500_000, "paths {in} --from v1 --routes -o d --check", NAMED),
    Case("paths, grid", 500_000, "paths grid:{square} --undirected --from 1"),
    Case("paths, one long route", 300_000, "paths {in} --from v0 --to v{n} --routes -o d", PATH),
    Case("paths, deep and negative", 150_000, "paths {in} --from 1 --check", SCHEDULE),
    Case("paths, all pairs of a grid", 1_000, "paths grid:{square} --undirected -o d.npy"),
    Case("chain, random", 500_000, "chain chain:{n} -o order --check"),
    Case("chain, rising file", 500_000, "chain {in} -o order", RISING),
    Case("chain, table", 300, "chain chain:{n} --method table"),
    Case("loadflow, feeder", 100_000, "loadflow feeder:{n} -o b --plot p.svg --check"),
    Case("loadflow, one long line", 100_000, "loadflow {in} --kv 11", feeder(lambda k: k - 1)),
    Case("loadflow, star", 100_000, "loadflow {in} --kv 11 --branches b", feeder(lambda k: 0)),
    Case("loadflow, MATPOWER case", 100_000, "loadflow {in}", matpower_case),
    Case("loadflow, scenarios", 35_040, "loadflow feeder:100 --scenarios {in} -o r", SCENARIOS),
    Case("loadflow, meter readings", 500_000, "loadflow feeder:100 --scenarios {in}", METERS),
    Case("generate, matrix", 200_000, "generate poisson3d:{cube} -o a.mtx --check"),
    Case("generate, METIS graph", 200_000, "generate grid:{square} --undirected -o a.graph"),
)


def run_once(command: list[str], folder: str) -> tuple[float, float]:
    """Seconds and megabytes. Status 1 is an answer too: a cycle."""
    variables = {**os.environ, "STARPU_NCPU": "1", "STARPU_NCUDA": "0"}
    with subprocess.Popen(
        command, cwd=folder, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as run:
        errors = run.stderr.read() if run.stderr else b""
        _, status, usage = os.wait4(run.pid, 0)
    if status != 0 and b"has a cycle" not in errors:
        sys.exit(f"{' '.join(command)}: status {status}: {errors.decode()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def measure(coppice: str, case: Case, n: int) -> tuple[float, float]:
    sizes = {"n": n, "square": math.isqrt(n), "cube": round(n ** (1 / 3)), "in": "input"}
    with tempfile.TemporaryDirectory() as folder:
        if case.text is not None:
            with open(os.path.join(folder, "input"), "w") as file:
                file.writelines(line + "\n" for line in case.text(n))
        command = [coppice, *case.arguments.format(**sizes).split()]
        return min(run_once(command, folder) for _ in range(2))


def main() -> None:
    program = shutil.which(sys.argv[1]) if 2 <= len(sys.argv) <= 4 else None
    if program is None:
        sys.exit(__doc__)
    pattern = sys.argv[2] if len(sys.argv) > 2 else ""
    scale = float(sys.argv[3]) if len(sys.argv) > 3 else 1
    program = os.path.abspath(program)
    print("Starting takes {:.2f} s and {:.0f} MB.\n".format(*measure(program, NOTHING, 1)))
    print("| Case | n | Seconds | at 10 n | Ratio | MB | at 10 n | Ratio |")
    print("|---|" + "--:|" * 7)
    for case in (case for case in CASES if re.search(pattern, case.name)):
        n = round(case.size * scale)
        (t, m), (t10, m10) = (measure(program, case, k) for k in (n, 10 * n))
        times = f"{t:.2f} | {t10:.2f} | {t10 / t:.1f}"
        print(
            f"| {case.name} | {n:,} | {times} | {m:.0f} | {m10:.0f} | {m10 / m:.1f} |", flush=True
        )


if __name__ == "__main__":
    main()
