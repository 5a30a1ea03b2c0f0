#!/usr/bin/env python3
"""Write the application set: eight patterns of the kinds that users bring to a direct solver.

Each is a Matrix Market file without values. bench/cholesky and `coppice solve --laplacian` take its
Laplacian plus I, which has the same pattern and is positive definite. The paths are printed, so:

    build/bench/cholesky $(bench/applications.py FOLDER)

With --saddle-point it writes one indefinite matrix instead, for `bench/cholesky --indefinite`,
with --convection an unsymmetric one, for `bench/cholesky --unsymmetric`, and with --helmholtz a
complex symmetric one, for `bench/cholesky --complex`.
"""

import argparse
import functools
import importlib
import itertools
import math
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

# Loaded by name: the type checker runs where these are not installed.
numpy = importlib.import_module("numpy")
csgraph = importlib.import_module("scipy.sparse.csgraph")
io = importlib.import_module("scipy.io")
sparse = importlib.import_module("scipy.sparse")
spatial = importlib.import_module("scipy.spatial")

# The part is a block about the origin, with a bore along z.
HALF_SIDES = (2.0, 1.0, 0.6)
BORE_RADIUS = 0.45
GRADING = 1.5  # growth of the nodes' spacing, in spacings at the bore, for a unit of distance
LONGEST_EDGE = 3.5  # in spacings; hardly any edge inside the part is longer

EDGES = list(itertools.combinations(range(4), 2))  # of a tetrahedron
# Four points of equal weight, in barycentric coordinates, that integrate quadratics exactly.
QUADRATURE = (5 - math.sqrt(5)) / 20 + numpy.eye(4) / math.sqrt(5)


def coupled(cells: Any) -> Any:
    """Two nodes are coupled if they share a cell. Those in no cell are left out."""
    used, nodes = numpy.unique(cells.ravel(), return_inverse=True)
    starts = numpy.arange(0, cells.size + 1, cells.shape[1])
    holds = sparse.csr_matrix(
        (numpy.ones(cells.size, bool), nodes, starts), (len(cells), len(used))
    )
    return holds.T @ holds


def with_unknowns(nodes: Any, unknowns: int) -> Any:
    return sparse.kron(sparse.tril(nodes), numpy.ones((unknowns, unknowns), bool))


def bore_distance(points: Any) -> Any:
    return numpy.hypot(points[..., 0], points[..., 1]) - BORE_RADIUS


def relative_spacing(points: Any) -> Any:
    return 1 + GRADING * numpy.abs(bore_distance(points))


def part_mesh(random: Any, nodes: int) -> tuple[Any, Any]:
    """Random points that crowd towards the bore, numbered as drawn, and their tetrahedra."""
    drawn = random.uniform(-1, 1, (20 * nodes, 3)) * HALF_SIDES
    is_kept = (bore_distance(drawn) > 0) & (
        random.random(len(drawn)) < relative_spacing(drawn) ** -3
    )
    points = drawn[is_kept][:nodes]
    finest = (8 * math.prod(HALF_SIDES) / len(drawn) * is_kept.sum() / nodes) ** (1 / 3)
    cells = spatial.Delaunay(points).simplices
    # The triangulation also fills the bore, and lays slivers along the faces. Their long edges
    # would couple distant nodes, as no mesher's do.
    corners = points[cells]
    centres = corners.mean(1)
    longest = numpy.max(
        [numpy.linalg.norm(corners[:, a] - corners[:, b], axis=1) for a, b in EDGES], 0
    )
    is_short = longest < LONGEST_EDGE * finest * relative_spacing(centres)
    return points, cells[is_short & (bore_distance(centres) > 0)]


def closed_surface(random: Any, nodes: int) -> Any:
    """Triangles on random points of a sphere, numbered as they were drawn."""
    points = random.normal(size=(nodes, 3))
    return spatial.ConvexHull(points / numpy.linalg.norm(points, axis=1)[:, None]).simplices


def line(points: float) -> Any:
    return sparse.diags([True] * 3, [-1, 0, 1], (round(points), round(points)), dtype=bool)


def seven_points(*sides: float) -> Any:
    """The first side runs fastest."""
    return functools.reduce(sparse.kronsum, map(line, sides))


def linear_tets(random: Any, scale: float) -> Any:
    return with_unknowns(coupled(part_mesh(random, round(200_000 * scale))[1]), 3)


def quadratic_tets(random: Any, scale: float) -> Any:
    """Each edge has a node too. These are numbered after the corners."""
    corners = round(25_300 * scale)
    cells = numpy.sort(part_mesh(random, corners)[1]).astype(numpy.int64)
    middles = [(cells[:, a] + 1) * corners + cells[:, b] for a, b in EDGES]
    return with_unknowns(coupled(numpy.column_stack([cells, *middles])), 3)


def shell(random: Any, scale: float) -> Any:
    return with_unknowns(coupled(closed_surface(random, round(150_000 * scale))), 6)


def biharmonic(random: Any, scale: float) -> Any:
    laplacian = coupled(closed_surface(random, round(500_000 * scale)))
    return laplacian @ laplacian


def stencil27(_: Any, scale: float) -> Any:
    return functools.reduce(sparse.kron, [line(90 * scale ** (1 / 3))] * 3)


def slab(_: Any, scale: float) -> Any:
    return seven_points(350 * scale**0.5, 350 * scale**0.5, 8)


def network(random: Any, scale: float) -> Any:
    """The shortest tree on random points of a plane, a loop for every five of them, and hubs."""
    nodes = round(300_000 * scale)
    points = random.random((nodes, 2))
    near = sparse.tril(coupled(spatial.Delaunay(points).simplices), -1)
    lengths = numpy.linalg.norm(points[near.row] - points[near.col], axis=1)
    tree = csgraph.minimum_spanning_tree(
        sparse.coo_matrix((lengths, (near.row, near.col)), near.shape)
    )
    in_tree = numpy.column_stack(tree.nonzero())
    spare = numpy.column_stack((near > tree.astype(bool)).nonzero())
    loops = random.choice(spare, nodes // 5, replace=False)
    hubs = random.choice(nodes, math.ceil(200 * scale), replace=False)
    at_hubs = numpy.repeat(hubs, numpy.geomspace(20, 2000, len(hubs)).astype(int))
    spokes = numpy.column_stack([at_hubs, random.integers(nodes, size=len(at_hubs))])
    return coupled(numpy.concatenate([in_tree, loops, spokes]))


def bar(_: Any, scale: float) -> Any:
    return seven_points(100_000 * scale, 3, 3)


# Each gives at least the lower triangle of its pattern.
PATTERNS: dict[str, Callable[[Any, float], Any]] = {
    make.__name__.replace("_", "-"): make
    for make in (linear_tets, quadratic_tets, shell, biharmonic, stencil27, slab, network, bar)
}


def quadratic_gradients(slopes: Any, at: Any) -> Any:
    """Of each cell's ten shape functions at a point, from its barycentric coordinates' slopes."""
    corners = [(4 * at[a] - 1) * slopes[:, a] for a in range(4)]
    middles = [4 * (at[a] * slopes[:, b] + at[b] * slopes[:, a]) for a, b in EDGES]
    return numpy.stack(corners + middles, 1)


def assembled(blocks: Any, rows: Any, columns: Any) -> Any:
    places = numpy.broadcast_arrays(rows[:, :, None], columns[:, None, :])
    return sparse.csr_matrix((blocks.ravel(), tuple(each.ravel() for each in places)))


def without_loose_points(points: Any, cells: Any) -> tuple[Any, Any]:
    used, cells = numpy.unique(cells, return_inverse=True)
    return points[used], cells.reshape(-1, 4)


def slopes_and_weights(points: Any, cells: Any) -> tuple[Any, Any]:
    """The gradients of each cell's barycentric coordinates, and a quarter of its volume."""
    frames = numpy.concatenate([numpy.ones((len(cells), 4, 1)), points[cells]], 2)
    slopes = numpy.linalg.inv(frames)[:, 1:].transpose(0, 2, 1)
    return slopes, numpy.abs(numpy.linalg.det(frames))[:, None, None] / 24


def taylor_hood(points: Any, cells: Any) -> tuple[Any, Any, list[Any]]:
    """The places of the quadratic nodes, their Laplacian, and the divergence's three blocks."""
    points, cells = without_loose_points(points, cells)
    ends = numpy.sort(cells[:, EDGES]).astype(numpy.int64)
    edges, middles = numpy.unique(ends[..., 0] * len(points) + ends[..., 1], return_inverse=True)
    nodes = numpy.column_stack([cells, len(points) + middles.reshape(-1, 6)])
    places = numpy.vstack([points, points[numpy.array(divmod(edges, len(points)))].mean(0)])

    slopes, weights = slopes_and_weights(points, cells)
    stiffness = divergence = 0
    for at in QUADRATURE:
        gradients = quadratic_gradients(slopes, at)
        stiffness += weights * gradients @ gradients.transpose(0, 2, 1)
        divergence += at[:, None] * (weights * gradients).transpose(2, 0, 1)[:, :, None]
    derivatives = [assembled(along, cells, nodes) for along in numpy.asarray(divergence)]
    return places, assembled(stiffness, nodes, nodes), derivatives


def write_saddle_point(folder: Path, scale: float, seed: int) -> Path:
    """Stokes flow round the bore, which it sticks to. The open faces fix the pressure's level."""
    corners = round(20_000 * scale)
    places, laplacian, derivatives = taylor_hood(
        *part_mesh(numpy.random.default_rng(seed), corners)
    )
    # The bore has no nodes of its own, so the nearest stand for it.
    free = numpy.sort(numpy.argsort(bore_distance(places))[round(corners ** (2 / 3)) :])
    viscous = sparse.block_diag([sparse.tril(laplacian[free][:, free])] * 3)
    divergence = sparse.hstack([each[:, free] for each in derivatives])
    lower = sparse.vstack([viscous, -divergence], format="csr")
    lower.resize(lower.shape[0], lower.shape[0])
    path = folder / "stokes-tets.mtx"
    io.mmwrite(path, lower, symmetry="symmetric")
    return path


def transport_step(points: Any, cells: Any, diffusivity: float) -> Any:
    """An implicit step of length 1, with linear elements, in a flow that spirals about z."""
    slopes, weights = slopes_and_weights(points, cells)
    x, y, _ = points[cells].mean(1).T
    flow = numpy.stack([-y, x, numpy.ones_like(x)], 1)
    diffusion = 4 * diffusivity * slopes @ slopes.transpose(0, 2, 1)
    convection = flow[:, None] @ slopes.transpose(0, 2, 1)
    return assembled(weights * (numpy.eye(4) + diffusion + convection), cells, cells)


def write_convection(folder: Path, scale: float, seed: int) -> Path:
    """The diffusivity follows the spacing, so that convection is as strong in a cell of any mesh."""
    nodes = round(500_000 * scale)
    mesh = without_loose_points(*part_mesh(numpy.random.default_rng(seed), nodes))
    path = folder / "convection-tets.mtx"
    io.mmwrite(path, transport_step(*mesh, nodes ** (-1 / 3)), symmetry="general")
    return path


def helmholtz(points: Any, cells: Any, squared_wavenumber: complex) -> Any:
    """Linear elements. No boundary term means walls that reflect."""
    slopes, weights = slopes_and_weights(points, cells)
    stiffness = 4 * slopes @ slopes.transpose(0, 2, 1)
    mass = (1 + numpy.eye(4)) / 5
    return assembled(weights * (stiffness - squared_wavenumber * mass), cells, cells)


def write_helmholtz(folder: Path, scale: float, seed: int) -> Path:
    """Sound on the mesh of --convection. A wave spans ten mean spacings, and is damped as in the
    spec helmholtz3d."""
    nodes = round(500_000 * scale)
    mesh = without_loose_points(*part_mesh(numpy.random.default_rng(seed), nodes))
    spacing = (8 * math.prod(HALF_SIDES) / nodes) ** (1 / 3)
    lower = sparse.tril(helmholtz(*mesh, (0.4 - 0.04j) / spacing**2))
    path = folder / "helmholtz-tets.mtx"
    io.mmwrite(path, lower, symmetry="symmetric")
    return path


def write(folder: Path, scale: float, seed: int, name: str) -> Path:
    lower = sparse.tril(PATTERNS[name](numpy.random.default_rng(seed), scale), format="csr")
    lower.eliminate_zeros()  # kron keeps those of its dense blocks
    path = folder / f"{name}.mtx"
    io.mmwrite(path, lower, field="pattern", symmetry="symmetric")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the files take 1.1 GB")
    parser.add_argument("--scale", type=float, default=1, help="times the rows, from 0.001 (1)")
    parser.add_argument("--seed", type=int, default=1, help="of the meshes and the network (1)")
    kind = parser.add_mutually_exclusive_group()
    for option, writer, text in (
        ("--saddle-point", write_saddle_point, "Taylor-Hood Stokes flow"),
        ("--convection", write_convection, "convection and diffusion"),
        ("--helmholtz", write_helmholtz, "damped sound waves"),
    ):
        kind.add_argument(option, dest="write_one", action="store_const", const=writer, help=text)
    given = parser.parse_args()
    if not given.scale >= 0.001:
        parser.error("--scale is at least 0.001")
    given.folder.mkdir(parents=True, exist_ok=True)
    if given.write_one is not None:
        print(given.write_one(given.folder, given.scale, given.seed))
        return
    with ProcessPoolExecutor(min(len(PATTERNS), os.cpu_count() or 1)) as pool:
        paths = list(
            pool.map(functools.partial(write, given.folder, given.scale, given.seed), PATTERNS)
        )
    print(*paths, sep="\n")


if __name__ == "__main__":
    main()
