"""The functions of scipy.sparse.csgraph that Coppice has, with the same arguments and results.

Each call builds the graph anew; coppice.Graph keeps it. With a `context` of several ranks, each
passes the next block of rows and gets the whole result.
"""

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays as arrays
from ._arrays import Array
from ._context import Context, context_for
from ._conventions import lengths_of, pattern_of, weighted_csr
from ._errors import NegativeCycleError
from ._graph import Graph
from ._paths import Paths
from ._sparse import SparseMatrix, checked

__all__ = [
    "NegativeCycleError",
    "bellman_ford",
    "connected_components",
    "dijkstra",
    "floyd_warshall",
    "johnson",
    "minimum_spanning_tree",
    "shortest_path",
]

_NO_PREDECESSOR = -9999


@overload
def connected_components(
    csgraph: SparseMatrix,
    directed: bool = ...,
    connection: str = ...,
    return_labels: Literal[True] = ...,
    *,
    context: Context | None = ...,
) -> tuple[int, Array]: ...
@overload
def connected_components(
    csgraph: SparseMatrix,
    directed: bool = ...,
    connection: str = ...,
    return_labels: bool = ...,
    *,
    context: Context | None = ...,
) -> Any: ...
def connected_components(
    csgraph: SparseMatrix,
    directed: bool = True,
    connection: str = "weak",
    return_labels: bool = True,
    *,
    context: Context | None = None,
) -> Any:
    """The number of components, and each vertex's. They are numbered by their first vertices."""
    context = context_for(context)
    with context._session as session, session.arguments("find components"):
        if str(connection).lower() not in ("weak", "strong"):
            raise ValueError(f"connection is {connection!r}, not 'weak' or 'strong'")
        arcs = pattern_of(csgraph)
    with Graph(arcs, weighted=False, context=context) as graph:
        found = graph.components(weak=not directed or connection.lower() == "weak")
    return (found.count, found.labels) if return_labels else found.count


def minimum_spanning_tree(
    csgraph: SparseMatrix, overwrite: bool = False, *, context: Context | None = None
) -> SparseMatrix:
    """The minimum spanning forest as CSR. Edges of weight zero join trees, but are not stored."""
    context = context_for(context)
    with context._session as session, session.arguments("find a spanning forest"):
        arcs = weighted_csr(csgraph)
    with Graph(arcs, context=context) as graph:
        forest = graph.spanning_forest()
    shape = graph.vertices, graph.vertices
    tree = type(arcs)((forest.weights, (forest.rows, forest.columns)), shape=shape)
    tree.eliminate_zeros()
    return tree


def _sources_of(indices: ArrayLike, vertices: int) -> Array:
    """In any shape; negative ones count from the end."""
    sources = arrays.taken(indices, np.int64, "indices")
    sources = arrays.host_list(sources.ravel(), np.int64, "indices").reshape(sources.shape)
    if ((sources < -vertices) | (sources >= vertices)).any():
        raise ValueError(f"indices are out of range for {vertices} vertices")
    return np.where(sources < 0, sources + vertices, sources)


def _part_within_reach(
    arcs: SparseMatrix, directed: bool, sources: Array, context: Context
) -> SparseMatrix:
    """Without the arcs into vertices that no source reaches, and so without their cycles."""
    with Graph(arcs, directed=directed, weighted=False, context=context) as graph:
        is_reached = (graph.shortest_paths(sources).distances < np.inf).any(axis=0)
    xp = arrays.namespace(arrays.on_device(arcs.data))
    lengths = xp.where(is_reached[arcs.indices], arcs.data, np.inf)
    return lengths_of(type(arcs)((lengths, arcs.indices, arcs.indptr), shape=arcs.shape))


def _search(
    csgraph: SparseMatrix,
    directed: bool,
    indices: ArrayLike | None,
    return_predecessors: bool,
    unweighted: bool,
    context: Context | None,
    limit: float = np.inf,
    method: str = "auto",
) -> Any:
    context = context_for(context)
    with context._session as session, session.arguments("find shortest paths"):
        if method not in ("auto", "FW", "D", "BF", "J"):
            raise ValueError(f"method is {method!r}, not 'auto', 'FW', 'D', 'BF' or 'J'")
        arcs = pattern_of(csgraph) if unweighted else lengths_of(csgraph)
        vertices = arcs.shape[-1]
        sources = None if indices is None else _sources_of(indices, vertices)
    listed = None if sources is None else sources.ravel()

    def search(part: SparseMatrix) -> Paths:
        with Graph(part, directed=directed, weighted=not unweighted, context=context) as graph:
            cutoff = None if limit == np.inf else limit
            return graph.shortest_paths(listed, cutoff=cutoff, predecessors=return_predecessors)

    try:
        paths = search(arcs)
    except NegativeCycleError:
        if listed is None:
            raise
        paths = search(_part_within_reach(arcs, directed, listed, context))
    shape = (vertices, vertices) if sources is None else (*sources.shape, vertices)
    if paths.predecessors is None:
        return paths.distances.reshape(shape)
    paths.predecessors[paths.predecessors < 0] = _NO_PREDECESSOR
    return paths.distances.reshape(shape), paths.predecessors.reshape(shape)


def _with_hub(arcs: SparseMatrix, sources: Array, unweighted: bool, is_last: bool) -> SparseMatrix:
    """One more vertex, with an arc of length zero to each source. The last rank has its row."""
    arcs = checked(arcs)
    xp = arrays.namespace(arrays.on_device(arcs.data))
    added = xp.asarray(sources if is_last else sources[:0])
    offsets = [arcs.indptr, xp.full(int(is_last), arcs.nnz + len(added))]
    lengths = [xp.ones(arcs.nnz) if unweighted else arcs.data, xp.zeros(len(added))]
    parts = tuple(xp.concatenate(part) for part in (lengths, [arcs.indices, added], offsets))
    return type(arcs)(parts, shape=(arcs.shape[0] + is_last, arcs.shape[1] + 1))


def _roots_of(predecessors: Array, hub: int) -> Array:
    """For each vertex, the last one before the hub on its way back."""
    xp = arrays.namespace(arrays.on_device(predecessors))
    is_root = (predecessors == hub) | (predecessors < 0)
    roots = xp.where(is_root, xp.arange(hub, dtype=np.int32), predecessors)
    while (roots != (further := roots[roots])).any():
        roots = further
    roots[predecessors < 0] = _NO_PREDECESSOR
    return roots


def dijkstra(
    csgraph: SparseMatrix,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    limit: float = np.inf,
    min_only: bool = False,
    *,
    context: Context | None = None,
) -> Any:
    """Distances up to `limit` from each of `indices`, or with `min_only` from the nearest."""
    if not min_only:
        return _search(csgraph, directed, indices, return_predecessors, unweighted, context, limit)
    context = context_for(context)
    with context._session as session, session.arguments("find the nearest sources") as terms:
        arcs = weighted_csr(csgraph)
        hub, terms.rows = arcs.shape[1], arcs.shape[0]
        sources = np.arange(hub) if indices is None else _sources_of(indices, hub).ravel()
        terms.require_same(indices=None if indices is None else sources.tolist())
        arcs = _with_hub(arcs, sources, unweighted, context.rank == context.ranks - 1)
    if terms.all_rows != hub:
        raise ValueError(f"csgraph is not square: it is {terms.all_rows} x {hub}")
    found = _search(arcs, directed, hub, return_predecessors, False, context, limit)
    if not return_predecessors:
        return found[:hub]
    distances, predecessors = (array[:hub] for array in found)
    roots = _roots_of(predecessors, hub)
    predecessors[predecessors == hub] = _NO_PREDECESSOR
    return distances, predecessors, roots


def shortest_path(
    csgraph: SparseMatrix,
    method: str = "auto",
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
    indices: ArrayLike | None = None,
    *,
    context: Context | None = None,
) -> Any:
    """Distances from each of `indices`. Whichever `method` is named, Coppice chooses its own."""
    return _search(
        csgraph, directed, indices, return_predecessors, unweighted, context, method=method
    )


def bellman_ford(
    csgraph: SparseMatrix,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    *,
    context: Context | None = None,
) -> Any:
    """shortest_path, with the arguments of SciPy's bellman_ford and johnson."""
    return _search(csgraph, directed, indices, return_predecessors, unweighted, context)


johnson = bellman_ford


def floyd_warshall(
    csgraph: SparseMatrix,
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
    *,
    context: Context | None = None,
) -> Any:
    """shortest_path, with the arguments of SciPy's floyd_warshall."""
    return _search(csgraph, directed, None, return_predecessors, unweighted, context)
