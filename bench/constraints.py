"""Compare the automatic ordering with METIS and AMD on seeded meshes with constraint rows.

Each mesh gets 10 to 1,000 more rows of 20 to 5,000 ties, scattered or in patches. A line gives its
flops over those of the better of METIS and AMD, and the time of its analysis over that with
dissection alone. The package coppice must be on PYTHONPATH.
"""

import argparse
import copy
import importlib
import itertools
import json
import math
import multiprocessing
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import meshes

# Loaded by name: the type checker runs where these are not installed.
coppice = importlib.import_module("coppice")
numpy = importlib.import_module("numpy")
sparse = importlib.import_module("scipy.sparse")
spatial = importlib.import_module("scipy.spatial")

# The kind of mesh, its dimensions, and the unknowns of a node.
KINDS = [
    ("star", 2, 1),
    ("star", 3, 1),
    ("delaunay", 2, 1),
    ("delaunay", 3, 1),
    ("box", 2, 2),
    ("box", 3, 1),
    ("delaunay", 3, 3),
]
TIES = ["scattered", "patches", "mixed"]


def draw_size(random: Any, least: int, most: int) -> int:
    return round(math.exp(random.uniform(math.log(least), math.log(most))))


def draw_mesh(random: Any, kind: str, dimensions: int, nodes: int) -> tuple[Any, Any]:
    """The nodes' places and the edges."""
    if kind == "delaunay":
        same_points = copy.deepcopy(random).random((nodes, dimensions))
        return same_points, meshes.delaunay_edges(random, nodes, dimensions)
    side = round(nodes ** (1 / dimensions))
    places = numpy.indices([side] * dimensions).reshape(dimensions, -1).T
    norm = 1 if kind == "star" else math.inf
    return places, spatial.KDTree(places).query_pairs(1, norm, output_type="ndarray")


def draw_problem(seed: int) -> tuple[str, Any]:
    """Its name, and a matrix of its pattern. In a mixed one each row has its own size and form."""
    random = numpy.random.default_rng(seed)
    kind, dimensions, unknowns = KINDS[seed % len(KINDS)]
    form = TIES[seed % len(TIES)]
    wanted = 300_000 if seed % 25 == 0 else draw_size(random, 10_000, 100_000)
    count, ties = draw_size(random, 10, 1000), draw_size(random, 20, 5000)
    places, edges = draw_mesh(random, kind, dimensions, wanted // unknowns)
    nodes = sparse.coo_matrix((numpy.ones(len(edges)), edges.T), (len(places), len(places)))
    mesh = sparse.kron(nodes + sparse.identity(len(places)), numpy.ones((unknowns, unknowns)))
    rows = mesh.shape[0]
    nearest = spatial.KDTree(numpy.repeat(places, unknowns, 0))
    tied = []
    for _ in range(count):
        size = draw_size(random, 20, ties) if form == "mixed" else ties
        if form == "scattered" or (form == "mixed" and random.random() < 0.5):
            tied.append(random.choice(rows, size, replace=False))
        else:
            tied.append(nearest.query(random.choice(places), size)[1])
    starts = [0, *itertools.accumulate(map(len, tied))]
    border = sparse.csr_matrix(
        (numpy.ones(starts[-1]), numpy.concatenate(tied), starts), (count, rows)
    )
    half = sparse.bmat([[mesh, None], [border, sparse.identity(count)]], "csr")
    name = f"{kind}{dimensions}d x{unknowns} {rows} + {count} x {ties} {form}"
    return name, half + half.T


def analyse(matrix: Any, ordering: str, clock: Callable[[], float]) -> tuple[float, float]:
    """The flops and the seconds."""
    start = clock()
    with coppice.Cholesky(matrix, ordering=ordering, factor=False) as plan:
        return plan.info.factor_flops, clock() - start


def reference_flops(matrix: Any, ordering: str, patience: float) -> float:
    """In a child, since AMD can take hours and cannot be stopped. Infinite if it was."""
    forking = multiprocessing.get_context("fork")
    flops = forking.Value("d", math.inf, lock=False)

    def work() -> None:
        signal.setitimer(signal.ITIMER_PROF, patience)
        flops.value = analyse(matrix, ordering, time.process_time)[0]

    child = forking.Process(target=work)
    child.start()
    child.join()
    if child.exitcode not in (0, -signal.SIGPROF):
        raise RuntimeError(f"{ordering} failed")
    return float(flops.value)


def references(seeds: range, cache: Path, patience: float) -> dict[str, dict[str, float]]:
    """This comes first: a process cannot fork once it has a context."""
    known: dict[str, dict[str, float]] = json.loads(cache.read_text()) if cache.exists() else {}
    for seed in seeds:
        entry = known.setdefault(str(seed), {"metis": math.inf, "amd": math.inf, "patience": 0})
        missing = [ordering for ordering in ("metis", "amd") if entry[ordering] == math.inf]
        if missing and entry["patience"] < patience:
            matrix = draw_problem(seed)[1]
            entry.update({name: reference_flops(matrix, name, patience) for name in missing})
            entry["patience"] = patience
            cache.write_text(json.dumps(known))
    return known


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a file that keeps the flops of METIS and AMD")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="of meshes")
    parser.add_argument("--patience", type=float, default=60, help="seconds for METIS or AMD")
    parser.add_argument("--repeat", type=int, default=3, help="take the best time of so many")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine")
    given = parser.parse_args()
    clock = time.process_time if given.cpu_time else time.perf_counter
    seeds = range(given.first, given.first + given.count)
    known = references(seeds, given.cache, given.patience)
    print(f"{'seed':4} {'mesh':48} automatic     METIS       AMD  ratio  seconds  ratio")
    ratios = []
    for seed in seeds:
        name, pattern = draw_problem(seed)
        with coppice.Matrix(pattern) as matrix:
            automatic, alone = (
                min(analyse(matrix, ordering, clock) for _ in range(given.repeat))
                for ordering in ("auto", "dissection")
            )
        metis, amd = known[str(seed)]["metis"], known[str(seed)]["amd"]
        ratios.append((automatic[0] / min(metis, amd), automatic[1] / alone[1]))
        print(
            f"{seed:4} {name:48} {automatic[0]:9.2e} {metis:9.2e} {amd:9.2e} "
            f"{ratios[-1][0]:6.2f} {automatic[1]:8.3f} {ratios[-1][1]:6.2f}",
            flush=True,
        )
    for title, column in zip(("flops", "time"), numpy.transpose(ratios), strict=True):
        mean = numpy.exp(numpy.log(column).mean())
        print(f"{title}: worst ratio {column.max():.2f}, geometric mean {mean:.2f}")


if __name__ == "__main__":
    main()
