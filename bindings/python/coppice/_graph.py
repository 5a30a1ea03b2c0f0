"""Graphs in the library, and their algorithms. Every rank gets the whole of a result."""

import ctypes
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array
from ._context import Context, context_for
from ._errors import CycleError, NegativeCycleError
from ._library import c
from ._paths import Paths, Query
from ._resource import Resource
from ._session import Handle
from ._sparse import SparseMatrix, entries_of


@dataclass(frozen=True)
class Components:
    """`labels` number the components from 0, in the order of their first vertices."""

    count: int
    largest: int
    labels: Array


@dataclass(frozen=True)
class TopologicalOrder:
    """`order` has the vertices by level; `levels` has each one's, 0 without an incoming arc."""

    order: Array
    levels: Array


@dataclass(frozen=True)
class Forest:
    """An element for each edge: its place among the entries given, its two ends, its weight."""

    trees: int
    weight: float
    entries: Array
    rows: Array
    columns: Array
    weights: Array


def _read_cycle(read: Any, holder: Handle, length: int) -> tuple[int, ...]:
    cycle = np.empty(length, np.int32)
    read(holder, arrays.as_integers(cycle))
    return tuple(cycle.tolist())


class Graph(Resource):
    """The library's copy of a graph, for any number of queries.

    Every stored entry (i, j) is an arc from i to j, whether zero, a loop or a repeat; of a dense
    matrix, every nonzero. Ranks pass their shares as for a Matrix. The results lie on the device if
    the arcs did.
    """

    def __init__(
        self,
        arcs: SparseMatrix,
        *,
        directed: bool = True,
        weighted: bool = True,
        summed: bool = False,
        context: Context | None = None,
    ) -> None:
        context = context_for(context)
        with context._session as session:
            with session.arguments("make a graph") as terms:
                entries = entries_of(arcs, "the graph", arrays.REAL, weighted)
                entries.offer(terms, bool(summed))
                terms.require_same(use_of_weights=bool(weighted))
            self._prepare(context, entries.on_device)
            storage = abi.Storage.GENERAL if directed else abi.Storage.EITHER_TRIANGLE
            described = entries.describe(terms, bool(summed), storage)
            c.graph_create(session.handle, described, self._handle)
            self._count()

    def _prepare(self, context: Context, on_device: bool) -> None:
        super().__init__(context, "graph")
        self._on_device = on_device
        self._paths = self._attach("paths")

    def _count(self) -> None:
        self.vertices: int = c.graph_vertices(self._handle)
        self.arcs: int = c.graph_arcs(self._handle)

    def _empty(self, count: int, dtype: Any = np.int32) -> Array:
        return arrays.namespace(self._on_device).empty(count, dtype)

    def components(self, *, weak: bool = False) -> Components:
        """The strongly connected components; `weak` ignores direction."""
        info = abi.ComponentsInfo()
        with self._session, Handle("components") as found:
            with self._arguments("find components") as terms:
                terms.require_same(kind_of_components=bool(weak))
                firsts = self._empty(self.vertices)
            c.components_find(self._handle, abi.ComponentsOptions(weak=bool(weak)), found)
            c.components_get_info(found, info)
            c.components_get_labels(found, arrays.as_integers(firsts))
        is_first = firsts == arrays.namespace(self._on_device).arange(len(firsts), dtype=np.int32)
        return info.copy_as(Components, labels=(is_first.cumsum(dtype=np.int32) - 1)[firsts])

    def condensation(self) -> tuple["Graph", Array]:
        """The graph of the strong components, and each vertex's number in it."""
        with self._session, Handle("components") as found:
            with self._arguments("condense"):
                numbers = self._empty(self.vertices)
            c.components_find(self._handle, None, found)
            condensed = Graph.__new__(Graph)
            condensed._prepare(self.context, self._on_device)
            c.components_get_graph(found, arrays.as_integers(numbers), condensed._handle)
            condensed._count()
        return condensed, numbers

    def topological_sort(self, *, condense: bool = False) -> TopologicalOrder:
        """Raises CycleError, unless `condense` gives each vertex its strong component's level."""
        with self._session, Handle("toposort") as sort:
            with self._arguments("sort") as terms:
                terms.require_same(use_of_condense=bool(condense))
                result = TopologicalOrder(self._empty(self.vertices), self._empty(self.vertices))
            try:
                c.toposort_find(self._handle, abi.ToposortOptions(condense=bool(condense)), sort)
            except CycleError as error:
                info = abi.ToposortInfo()
                c.toposort_get_info(sort, info)
                error.cycle = _read_cycle(c.toposort_get_cycle, sort, info.cycle_length)
                raise
            c.toposort_get_order(sort, arrays.as_integers(result.order))
            c.toposort_get_levels(sort, arrays.as_integers(result.levels))
        return result

    def spanning_forest(self) -> Forest:
        """The minimum one, without regard to direction. Of equal entries the earlier is lighter."""
        info = abi.ForestInfo()
        with self._session, Handle("forest") as found:
            self._begin("find a spanning forest")
            c.forest_find(self._handle, found)
            c.forest_get_info(found, info)
            with self._arguments("get the edges"):
                types = np.int64, np.int32, np.int32, np.float64
                entries, rows, columns, weights = (self._empty(info.edges, t) for t in types)
            lists = {"entries": entries, "from": rows, "to": columns}
            edges = abi.ForestEdges(
                weights=ctypes.pointer(arrays.as_dense(weights)),
                **{name: ctypes.pointer(arrays.as_integers(lists[name])) for name in lists},
            )
            c.forest_get_edges(found, edges)
        return Forest(info.trees, info.weight, entries, rows, columns, weights)

    def shortest_paths(
        self,
        sources: ArrayLike | None = None,
        targets: ArrayLike | None = None,
        *,
        cutoff: float | None = None,
        predecessors: bool = False,
        rows: slice = slice(None),
        method: Literal["auto", "single", "groups", "floyd_warshall"] = "auto",
    ) -> Paths:
        """From each source to each target; None means all vertices. Raises NegativeCycleError.

        This rank keeps only the `rows` of the result. All ranks pass the same other arguments.
        """
        with self._session:
            with self._arguments("find shortest paths") as terms:
                query = Query(self.vertices, sources, targets, cutoff, bool(predecessors), method)
                query.make_room(rows, self._on_device)
                terms.require_same(query=query.fingerprint())
            try:
                if not self._paths:
                    c.paths_create(self._handle, self._paths)
            except NegativeCycleError as error:
                with self._paths:
                    length = c.paths_cycle_length(self._paths)
                    error.cycle = _read_cycle(c.paths_get_cycle, self._paths, length)
                raise
            return query.answer(self._paths)
