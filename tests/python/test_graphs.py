"""Graph algorithms, against scipy.sparse.csgraph and the definitions."""

import pickle

import coppice
import numpy as np
import pytest
import scipy.sparse as sp
from coppice import csgraph as ours
from numpy.testing import assert_allclose, assert_array_equal
from samples import FORMS, for_scipy, random_arcs, with_arrays
from scipy.sparse import csgraph as theirs

N = 40
ARCS = random_arcs(1, N, 70)
# No two paths are equally long, so the trees are unique.
UNTIED = random_arcs(2, N, 90, weights=lambda draw, count: draw.uniform(0.1, 1, count))
GRAPH_FORMS = FORMS | {
    "bool": lambda a: a.astype(bool),
    "explicit_zeros": lambda a: with_arrays(a, lambda v, *indices: (v % 3, *indices)),
    "dense_with_inf": lambda a: np.where(a.toarray() == 0, np.inf, a.toarray()),
    "dense_with_nan": lambda a: np.where(a.toarray() == 0, np.nan, a.toarray()),
}


def assert_same(found, expected):
    found, expected = (r if isinstance(r, tuple) else (r,) for r in (found, expected))
    for mine, wanted in zip(found, expected, strict=True):
        assert (mine.shape, mine.dtype) == (wanted.shape, wanted.dtype)
        assert_allclose(mine, wanted, rtol=1e-13, atol=1e-14)


def by_first_vertex(labels):
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[inverse].astype(np.int32)


@pytest.mark.parametrize("form", GRAPH_FORMS)
def test_components(form):
    arcs = GRAPH_FORMS[form](ARCS)
    # SciPy's strong components never end on repeats.
    simple = ARCS if form.startswith("repeated") else arcs
    for options in ({}, {"connection": "Strong"}, {"connection": "strong", "directed": False}):
        count, labels = theirs.connected_components(for_scipy(simple), **options)
        found = ours.connected_components(arcs, **options)
        assert found[0] == count
        assert_same(found[1], by_first_vertex(labels))
    assert ours.connected_components(arcs, return_labels=False) == count


@pytest.mark.parametrize("form", GRAPH_FORMS)
def test_spanning_tree(form):
    arcs = GRAPH_FORMS[form](ARCS)
    found, expected = (
        ours.minimum_spanning_tree(arcs),
        theirs.minimum_spanning_tree(for_scipy(arcs)),
    )
    assert (found.format, found.dtype) == (expected.format, expected.dtype)
    assert (type(found) is sp.csr_matrix) == (form == "csr_matrix")
    assert_array_equal(np.sort(found.data), np.sort(expected.data))
    found, expected = (module.minimum_spanning_tree(for_scipy(UNTIED)) for module in (ours, theirs))
    assert_array_equal(found.toarray(), expected.toarray())


@pytest.mark.parametrize("form", GRAPH_FORMS)
def test_distances(form):
    arcs = GRAPH_FORMS[form](ARCS)
    before = pickle.dumps(arcs)
    for options in ({}, {"directed": False}, {"unweighted": True}):
        assert_same(
            ours.shortest_path(arcs, **options), theirs.dijkstra(for_scipy(arcs), **options)
        )
    assert pickle.dumps(arcs) == before


@pytest.mark.parametrize(
    "name,options",
    [
        ("shortest_path", {"indices": i})
        for i in (None, 3, -1, [3], [], [5, 5, -2], [[0, 1], [2, 3]])
    ]
    + [(name, {}) for name in ("bellman_ford", "johnson", "floyd_warshall")]
    + [
        ("shortest_path", {"method": "FW", "directed": False}),
        ("dijkstra", {"limit": 1.5}),
        ("dijkstra", {"limit": 0}),
        ("dijkstra", {"indices": [1, 7, 30], "min_only": True}),
        ("dijkstra", {"indices": [1, 7, 7], "min_only": True, "directed": False, "limit": 1}),
        ("dijkstra", {"indices": 9, "min_only": True}),
    ],
)
def test_routes(name, options):
    for wanted in (False, True):
        found, expected = (
            getattr(module, name)(for_scipy(UNTIED), return_predecessors=wanted, **options)
            for module in (ours, theirs)
        )
        assert_same(found, expected)


def test_nearest_source_without_weights():
    options = {"indices": [1, 7], "min_only": True, "unweighted": True}
    assert_same(ours.dijkstra(ARCS, **options), theirs.dijkstra(for_scipy(ARCS), **options))


def test_infinite_masked_and_tiny_weights():
    infinite = with_arrays(ARCS, lambda v, *indices: (np.where(v > 6, np.inf, v), *indices))
    masked = np.ma.masked_equal(ARCS.toarray(), 0) - 1
    for arcs in (infinite, masked):
        assert_same(ours.shortest_path(arcs), theirs.dijkstra(for_scipy(arcs)))
    tiny = np.array([[0, 1e-9], [0, 0]])
    assert ours.shortest_path(sp.csr_array(tiny))[0, 1] == 1e-9
    with pytest.warns(coppice.CoppiceWarning, match="1e-8"):
        assert_same(ours.shortest_path(tiny), theirs.shortest_path(tiny))


def test_negative_weights():
    acyclic = sp.csr_array(sp.triu(-UNTIED, 1))
    assert_same(ours.shortest_path(acyclic), theirs.bellman_ford(for_scipy(acyclic)))
    graph = coppice.Graph([[0, 2, 3], [0, 0, 1], [0, -2, 0]])
    for _ in range(2):
        with pytest.raises(theirs.NegativeCycleError) as caught:
            graph.shortest_paths()
        assert pickle.loads(pickle.dumps(caught.value)).cycle == (1, 2)


def test_arcs_and_cycles_out_of_reach_change_nothing():
    ends = [3, 0, 1, 0, 3, 4], [2, 1, 2, 2, 4, 3]
    for back in (1, -1):
        arcs = sp.csr_array(([-1e15, 0.001, 0.002, 0.0035, 0.5, back], ends), shape=(5, 5))
        distances, before = ours.bellman_ford(arcs, indices=0, return_predecessors=True)
        assert_array_equal(distances, [0, 0.001, 0.003, np.inf, np.inf])
        assert_array_equal(before, [-9999, 0, 1, -9999, -9999])
    with pytest.raises(theirs.NegativeCycleError):
        ours.bellman_ford(arcs, indices=[0, 4])


@pytest.mark.parametrize("n", [0, 1, 3])
def test_no_arcs(n):
    arcs = sp.csr_array((n, n))
    assert ours.connected_components(arcs)[0] == n
    assert ours.minimum_spanning_tree(arcs).nnz == 0
    assert_array_equal(ours.shortest_path(arcs), np.where(np.eye(n), 0, np.inf))
    assert_array_equal(coppice.Graph(arcs).topological_sort().order, range(n))


def test_condense_and_sort():
    graph = coppice.Graph(ARCS)
    tails, heads = ARCS.nonzero()
    with pytest.raises(coppice.CycleError) as caught:
        graph.topological_sort()
    cycle = caught.value.cycle
    assert cycle and all(ARCS[a, b] for a, b in zip(cycle, np.roll(cycle, -1)))
    components, (condensed, numbers) = graph.components(), graph.condensation()
    by_vertex = graph.topological_sort(condense=True)
    graph.close()
    between = {(a, b) for a, b in zip(numbers[tails], numbers[heads]) if a != b}
    assert_array_equal(numbers, components.labels)
    assert components.largest == np.bincount(numbers).max()
    assert (condensed.vertices, condensed.arcs) == (components.count, len(between))
    sort = condensed.topological_sort()
    for vertex, level in enumerate(sort.levels):
        assert level == max((sort.levels[a] + 1 for a, b in between if b == vertex), default=0)
    assert_array_equal(sort.order, sort.levels.argsort(kind="stable"))
    assert_array_equal(by_vertex.levels, sort.levels[numbers])


def test_queries_of_one_graph():
    arcs = UNTIED.tocoo()
    graph = coppice.Graph(arcs)
    forest = graph.spanning_forest()
    assert_array_equal(
        [forest.rows, forest.columns, forest.weights],
        [array[forest.entries] for array in (arcs.row, arcs.col, arcs.data)],
    )
    assert forest.weight == pytest.approx(forest.weights.sum())
    assert forest.trees == N - len(forest.entries)
    expected = theirs.dijkstra(for_scipy(UNTIED))
    for method in ("single", "groups", "floyd_warshall"):
        paths = graph.shortest_paths(targets=[4, 2], rows=slice(-5, None), method=method)
        assert_same(paths.distances, expected[-5:, [4, 2]])
        assert paths.pairs == np.isfinite(expected[:, [4, 2]]).sum() - 2
    assert graph.shortest_paths([1], []).distances.shape == (1, 0)


OUTSIDE = with_arrays(ARCS, lambda values, indices, offsets: (values, indices + 10**6, offsets))


@pytest.mark.parametrize(
    "call,error,cause",
    [
        (lambda: ours.connected_components(ARCS[1:]), ValueError, "39 rows and 40 col"),
        (lambda: ours.connected_components(ARCS, connection="x"), ValueError, "'weak' or 'strong'"),
        (lambda: ours.connected_components(OUTSIDE), ValueError, "outside"),
        (lambda: ours.shortest_path(OUTSIDE.T), ValueError, "ind"),
        (lambda: ours.shortest_path([1, 2]), ValueError, "two dimensions"),
        (lambda: ours.shortest_path(ARCS * 1j), TypeError, "real numbers"),
        (lambda: ours.shortest_path(ARCS * np.nan), ValueError, "finite|nan"),
        (lambda: ours.shortest_path(ARCS, "A*"), ValueError, "method"),
        (lambda: ours.shortest_path(ARCS, indices=[N]), ValueError, "out of range"),
        (lambda: ours.shortest_path(ARCS, indices=[1.5]), TypeError, "integers"),
        (lambda: ours.shortest_path(sp.csr_array((10**6, 10**6))), MemoryError, "8000.0 GB"),
        (lambda: ours.dijkstra(ARCS, limit=-1), ValueError, "cut-off"),
        (lambda: ours.dijkstra(ARCS[1:], min_only=True), ValueError, "39 x 40"),
        (lambda: ours.minimum_spanning_tree(ARCS * np.inf), ValueError, "finite|inf"),
        (lambda: coppice.Graph(ARCS).shortest_paths([-1]), ValueError, "source -1"),
        (lambda: coppice.Graph(ARCS).shortest_paths(rows=slice(0, 9, 2)), ValueError, "rows"),
    ],
)
def test_bad_input(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
