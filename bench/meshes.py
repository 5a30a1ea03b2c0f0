"""Write the unstructured problems of the Cholesky benchmark as METIS graphs.

Usage: meshes.py FOLDER [POINTS]

delaunay2d has POINTS uniform points (default: a million) and delaunay3d half as many, both in the
order drawn. shuffled3d is a 7-point grid of about POINTS points, in a random order.
"""

import importlib
import itertools
import sys
from pathlib import Path
from typing import Any

# Loaded by name: the type checker runs where these are not installed.
numpy = importlib.import_module("numpy")
sparse = importlib.import_module("scipy.sparse")
spatial = importlib.import_module("scipy.spatial")


def delaunay_edges(random: Any, points: int, dimensions: int) -> Any:
    cells = spatial.Delaunay(random.random((points, dimensions))).simplices
    corners = itertools.combinations(range(dimensions + 1), 2)
    return numpy.concatenate([cells[:, pair] for pair in corners])


def shuffled_grid_edges(random: Any, side: int) -> Any:
    numbers = random.permutation(side**3).reshape(side, side, side)
    lines = [numpy.moveaxis(numbers, axis, 0) for axis in range(3)]
    return numpy.concatenate([numpy.stack([a[:-1].ravel(), a[1:].ravel()], 1) for a in lines])


def write_graph(path: Path, edges: Any) -> None:
    vertices = edges.max() + 1
    arcs = sparse.csr_matrix((numpy.ones(len(edges)), edges.T), (vertices, vertices))
    graph = (arcs + arcs.T).tocsr()
    graph.sort_indices()
    neighbours = (graph.indices + 1).tolist()
    with path.open("w") as file:
        print(vertices, graph.nnz // 2, file=file)
        for first, end in itertools.pairwise(graph.indptr.tolist()):
            print(*neighbours[first:end], file=file)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    points = int(sys.argv[2]) if len(sys.argv) == 3 else 1_000_000
    folder.mkdir(parents=True, exist_ok=True)
    random = numpy.random.default_rng(1)
    write_graph(folder / "delaunay2d.graph", delaunay_edges(random, points, 2))
    write_graph(folder / "delaunay3d.graph", delaunay_edges(random, points // 2, 3))
    write_graph(folder / "shuffled3d.graph", shuffled_grid_edges(random, round(points ** (1 / 3))))


if __name__ == "__main__":
    main()
