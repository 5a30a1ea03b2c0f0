"""What Python and PETSc add to the C calls on poisson3d.

Each round runs the three programs in another order, so that a change in the machine's load falls
on all alike. The phases are: setup (start, matrix, analysis and factorisation), refactor (new
values and factorisation), and each of 10 solves and 100 products.
"""

import argparse
import os
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
Samples = list[tuple[str, float, float]]  # phase, wall and CPU seconds


def commands(build: Path, side: str) -> dict[str, list[str]]:
    found = {
        "C": [str(build / "bench/bindings/in_c"), side],
        "Python": [sys.executable, str(HERE / "in_python.py"), side],
    }
    if (program := build / "bench/bindings/in_petsc").exists():
        plug_in = str(build / ".libs/libcoppice_petsc.so")
        found["PETSc"] = [str(program), "-side", side, "-dll_append", plug_in]
        found["PETSc"] += ["-ksp_type", "preonly", "-pc_type", "cholesky"]
        found["PETSc"] += ["-pc_factor_mat_solver_type", "coppice"]
    return found


def run(command: list[str], build: Path) -> Samples:
    settings = {
        "COPPICE_LIBRARY": str(build / ".libs/libcoppice.so.0"),
        "PYTHONPATH": str(HERE.parents[1] / "bindings/python"),
    }
    output = subprocess.check_output(command, env=os.environ | settings, text=True)
    rows = map(str.split, output.splitlines())
    return [(phase, float(wall), float(cpu)) for phase, wall, cpu in rows]


def report(runs: dict[str, Samples]) -> None:
    print("phase     from    clock   best s  median s  over C: best  median")
    for phase in dict.fromkeys(sample[0] for sample in runs["C"]):
        for clock, clock_name in enumerate(("wall", "CPU")):
            times = {
                name: found
                for name, samples in runs.items()
                if (found := [seconds[clock] for its, *seconds in samples if its == phase])
            }
            for name, samples in times.items():
                best, median = min(samples), statistics.median(samples)
                added = best / min(times["C"]) - 1, median / statistics.median(times["C"]) - 1
                print(
                    f"{phase:9} {name:7} {clock_name:5} {best:8.4f} {median:9.4f}"
                    f"        {added[0]:+6.1%}  {added[1]:+6.1%}"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--side", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=6)
    options = parser.parse_args()
    build = options.build.resolve()
    programs = list(commands(build, str(options.side)).items())
    runs: dict[str, Samples] = {name: [] for name, _ in programs}
    for round_number in range(max(options.rounds, 1)):
        first = round_number % len(programs)
        for name, command in programs[first:] + programs[:first]:
            runs[name].extend(run(command, build))
    report(runs)


if __name__ == "__main__":
    main()
