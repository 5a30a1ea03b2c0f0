"""Time power-grid-model on one core, on the problem that `bench/loadflow --dump FILE` saved.

Usage: power_grid_model_peer.py FILE

The network may have only loads and series impedances. Each method's voltages are compared with
Coppice's, and its best time of two is printed. Only magnitudes and angles are asked for.
"""

import importlib
import importlib.metadata
import math
import sys
import time
from typing import Any

# Loaded by name: the type checker runs where these are not installed.
numpy = importlib.import_module("numpy")
peer = importlib.import_module("power_grid_model")

VOLTS = 10_000
SLACK = 2
TOLERANCE_PU = 1e-8
STIFF_SOURCE_VA = 1e30


def records(dataset: str, kind: str, shape: Any, **fields: Any) -> Any:
    array = peer.initialize_array(dataset, kind, shape)
    for name, values in fields.items():
        array[name] = values
    return array


def build_model(buses: Any, branches: Any, base_mva: float) -> Any:
    n, m = len(buses), len(branches)
    ohms = VOLTS**2 / (1e6 * base_mva)
    slacks = numpy.flatnonzero(buses[:, 0] == SLACK)
    closed = 1 - branches[:, 4]
    ids = numpy.arange(2 * n + m + len(slacks))
    nodes = records("input", "node", n, id=ids[:n], u_rated=VOLTS)
    loads = records(
        "input",
        "sym_load",
        n,
        id=ids[n : 2 * n],
        node=ids[:n],
        status=1,
        type=0,
        p_specified=0,
        q_specified=0,
    )
    lines = records(
        "input",
        "line",
        m,
        id=ids[2 * n : 2 * n + m],
        from_node=branches[:, 0],
        to_node=branches[:, 1],
        from_status=closed,
        to_status=closed,
        r1=ohms * branches[:, 2],
        x1=ohms * branches[:, 3],
        c1=0,
        tan1=0,
    )
    sources = records(
        "input",
        "source",
        len(slacks),
        id=ids[2 * n + m :],
        node=slacks,
        status=1,
        u_ref=buses[slacks, 1],
        sk=STIFF_SOURCE_VA,
    )
    return peer.PowerGridModel({"node": nodes, "sym_load": loads, "line": lines, "source": sources})


def main(path: str) -> None:
    data = numpy.memmap(path, dtype=float, mode="r")
    n, m, count = map(int, data[:3])
    cuts = numpy.cumsum([4, 2 * n, 5 * m, count * n, count * n])
    _, buses, branches, kw, kvar, voltages = numpy.split(data, cuts)
    model = build_model(buses.reshape(n, 2), branches.reshape(m, 5), data[3])
    loads = {"p_specified": 1e3 * kw.reshape(count, n), "q_specified": 1e3 * kvar.reshape(count, n)}
    expected = numpy.abs(voltages.view(complex)).reshape(count, n)
    print(f"power-grid-model {importlib.metadata.version('power-grid-model')}\n")
    print("| Method | Solve, ms | Processor, ms | Largest difference, pu |\n|---|--:|--:|--:|")
    for method in ("iterative_current", "newton_raphson"):
        best = best_processor = math.inf
        for _ in range(2):
            start, processor_start = time.perf_counter(), time.process_time()
            found = model.calculate_power_flow(
                update_data={"sym_load": loads},
                calculation_method=method,
                error_tolerance=TOLERANCE_PU,
                threading=-1,
                output_component_types={"node": ["u_pu", "u_angle"]},
            )
            best = min(best, time.perf_counter() - start)
            best_processor = min(best_processor, time.process_time() - processor_start)
        difference = numpy.abs(found["node"]["u_pu"] - expected).max()
        times = f"{1e3 * best:.1f} | {1e3 * best_processor:.1f}"
        print(f"| {method} | {times} | {difference:.1e} |", flush=True)
        if not difference < 100 * TOLERANCE_PU:
            sys.exit("the voltages differ from Coppice's")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
