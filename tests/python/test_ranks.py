"""Run on several ranks. Each makes the whole problem, and passes only its share."""

from functools import partial

import coppice
import numpy as np
import pytest
import scipy.sparse as sp
from mpi4py import MPI
from numpy.testing import assert_allclose, assert_array_equal
from samples import (
    FORMS,
    convection,
    for_scipy,
    free_grids,
    positive_definite,
    random_arcs,
    run_from_manual,
    saddle_point,
    unsymmetric,
    with_phases,
)
from scipy.sparse import csgraph

WORLD = MPI.COMM_WORLD
IS_LAST = WORLD.rank == WORLD.size - 1
N = 120
A = positive_definite(1, N)
B = np.random.default_rng(2).normal(size=(N, 3))
X = np.linalg.solve(A.toarray(), B)
ARCS = for_scipy(random_arcs(3, N, 250, weights=lambda draw, count: draw.uniform(1, 2, count)))


def share(step):
    """The last rank takes what is left."""
    return slice(WORLD.rank * step, N if IS_LAST else (WORLD.rank + 1) * step)


MINE = share(34)

# Whether the launcher's binding leaves cores idle depends on the machine.
pytestmark = pytest.mark.filterwarnings("ignore:the launcher")


@pytest.fixture(scope="module")
def context():
    with coppice.Context(WORLD) as made:
        yield made


@pytest.mark.parametrize("rows", [MINE, share(0)])
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "dense"])
def test_blocks_of_rows(context, rows, form):
    matrix = coppice.Matrix(FORMS[form](A[rows]), context=context)
    other = share(10)
    assert matrix.shape == (N, N)
    assert_allclose(matrix @ B[other], (A @ B)[rows], atol=1e-12)
    assert_allclose(coppice.solve(matrix, B[other]), X[other], atol=1e-12)
    assert_allclose(coppice.conjugate_gradients(matrix, B[rows, 0]).x, X[rows, 0], atol=1e-8)


def test_refactor_when_one_rank_changes_its_form(context):
    cholesky = coppice.Cholesky(A[MINE].tocoo(), context=context)
    for scale, form in ((2, "coo"), (3, "csr" if IS_LAST else "coo")):
        cholesky.factor(scale * A[MINE].asformat(form))
        assert_allclose(cholesky.solve(B[MINE]), X[MINE] / scale, atol=1e-12)


def test_summed_contributions(context):
    entries, part = A.tocoo(), slice(WORLD.rank, None, WORLD.size)
    mine = sp.coo_array((entries.data[part], (entries.row[part], entries.col[part])), A.shape)
    matrix = coppice.Matrix(mine, summed=True, context=context)
    assert_allclose(matrix @ B[MINE], (A @ B)[matrix.local_rows], atol=1e-12)
    cholesky = coppice.Cholesky(matrix)
    cholesky.factor(2 * mine)
    assert_allclose(cholesky.solve(B[MINE]), X[MINE] / 2, atol=1e-12)
    lower, p = WORLD.allreduce(cholesky.lower()), cholesky.permutation
    assert_allclose((lower @ lower.T).toarray(), 2 * A.toarray()[p][:, p], atol=1e-11)
    assert sum(rank.bytes_sent for rank in context.info()) > 0


def test_an_indefinite_system(context):
    a = saddle_point(4, 81, N - 81)
    solver = coppice.Solver(a[MINE], context=context)
    assert_allclose(solver.solve(B[MINE]), np.linalg.solve(a.toarray(), B)[MINE], atol=1e-12)
    assert solver.inertia == (81, N - 81, 0)
    assert solver.slogdet() == pytest.approx(tuple(np.linalg.slogdet(a.toarray())))


@pytest.mark.parametrize("rows", [MINE, share(0)])
def test_a_singular_system(context, rows):
    a = free_grids(10, 4, 2)
    solver = coppice.Solver(a[rows], projects=True, context=context)
    inverse = np.linalg.pinv(a.toarray(), 1e-10)
    assert_allclose(solver.solve(B[MINE]), (inverse @ B)[MINE], atol=1e-10)
    basis = np.vstack(WORLD.allgather(solver.null_space()))
    assert_allclose(basis @ basis.T, np.identity(N) - inverse @ a, atol=1e-10)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "dense"])
def test_an_unsymmetric_system(context, form):
    a = unsymmetric(5, N)
    solver = coppice.Solver(FORMS[form](a[MINE]), context=context)
    for transposed, dense in ((False, a.toarray()), (True, a.toarray().T)):
        x = solver.solve(B[MINE], transposed=transposed)
        assert_allclose(x, np.linalg.solve(dense, B)[MINE], atol=1e-11)
    with pytest.raises(ValueError, match="disagree on the transposition"):
        solver.solve(B[MINE], transposed=IS_LAST)


@pytest.mark.parametrize("rows", [MINE, share(0)])
def test_a_preconditioner_sees_the_rows_of_b(context, rows):
    a = convection(11)[:N, :N]
    block = a[rows, rows].toarray()
    gmres = partial(coppice.gmres, a[MINE], B[rows, 0], context=context)
    helped = gmres(preconditioner=partial(np.linalg.solve, block))
    assert_allclose(helped.x, np.linalg.solve(a.toarray(), B[:, 0])[rows], atol=1e-8)
    assert helped.iterations < gmres().iterations / 2


def test_a_preconditioner_that_fails_on_one_rank(context):
    solver = coppice.Solver(A[MINE], context=context)

    def fail_before(rest, r):
        if IS_LAST:
            raise KeyError("mine")
        return rest(r)

    for rest, error, cause in (
        (np.copy, coppice.CoppiceError, f"rank {WORLD.size - 1} raised KeyError"),
        (solver.solve, RuntimeError, "to leave the callback"),
    ):
        with pytest.raises(KeyError) if IS_LAST else pytest.raises(error, match=cause):
            function = partial(fail_before, rest)
            coppice.gmres(A[MINE], B[MINE], preconditioner=function, context=context)
    exact = coppice.gmres(A[MINE], B[MINE], preconditioner=solver.solve, context=context)
    assert_allclose(exact.x, X[MINE], atol=1e-10)


def test_graphs(context):
    for name, options in (
        ("connected_components", {}),
        ("shortest_path", {"return_predecessors": True}),
        ("dijkstra", {"indices": [3, 99], "min_only": True, "return_predecessors": True}),
    ):
        found = getattr(coppice.csgraph, name)(ARCS[MINE], context=context, **options)
        for mine, expected in zip(found, getattr(csgraph, name)(ARCS, **options), strict=True):
            assert_allclose(mine, expected)
    tree = coppice.csgraph.minimum_spanning_tree(ARCS[MINE], context=context)
    assert_array_equal(tree.toarray(), csgraph.minimum_spanning_tree(ARCS).toarray())
    graph = coppice.Graph(ARCS[MINE], context=context)
    assert_allclose(graph.shortest_paths(rows=MINE).distances, csgraph.dijkstra(ARCS)[MINE])
    alone = coppice.Graph(ARCS).condensation()[0].topological_sort()
    assert_array_equal(graph.condensation()[0].topological_sort().order, alone.order)


def test_chain_and_load_flow(context):
    assert coppice.Chain([10, 100, 5, 50], method="table", context=context).order().cost == 7500
    network, scale = coppice.Network.generate("feeder:40"), np.linspace(0.1, 1, 300)
    flow = coppice.LoadFlow(network if WORLD.rank == 0 else None, context=context)
    expected = coppice.LoadFlow(network).solve(scale=scale).voltage_pu
    assert_allclose(flow.solve(scale=scale).voltage_pu, expected[: 300 * (WORLD.rank == 0)])


def test_a_sub_communicator():
    alone = WORLD.Split(WORLD.rank)
    with coppice.Context(alone) as context:
        alone.Free()
        assert_allclose(coppice.solve(A, WORLD.rank * B, context=context), WORLD.rank * X)
    with pytest.raises(ValueError, match="null communicator"):
        coppice.Context(alone)


@pytest.mark.parametrize("rows", [MINE, share(0)])
def test_complex_values(context, rows):
    a, b = with_phases(4, A), B + 1j * B[::-1]
    solver = coppice.Solver(a[rows], context=context)
    expected = np.linalg.solve(a.toarray().conj().T, b)
    assert_allclose(solver.solve(b[MINE], adjoint=True), expected[MINE], atol=1e-12)
    assert_allclose(coppice.Matrix(A[rows], context=context) @ b[MINE], (A @ b)[rows], atol=1e-12)


def test_one_rank_s_mistake_is_raised_on_all(context):
    cholesky = coppice.Cholesky(A[MINE], context=context)
    graph = coppice.Graph(ARCS[MINE], context=context)
    paths = partial(coppice.csgraph.shortest_path, ARCS[MINE], context=context)
    nearest = partial(coppice.csgraph.dijkstra, ARCS[MINE], min_only=True, context=context)
    chain = [np.eye(2), np.eye(2 + IS_LAST), np.eye(2)]
    for call, error, cause in (
        (lambda: paths(method="X" if IS_LAST else "D"), ValueError, "method is"),
        (lambda: nearest(indices=[int(IS_LAST)]), ValueError, "disagree"),
        (lambda: coppice.multi_dot(chain, context=context), ValueError, "not aligned"),
        (lambda: cholesky.solve(B[MINE] * (1j if IS_LAST else 1)), ValueError, "use of complex"),
        (
            lambda: coppice.Matrix(A * (1j if IS_LAST else 1), context=context),
            ValueError,
            "complex",
        ),
        (lambda: cholesky.solve("b" if IS_LAST else B[MINE]), TypeError, "hold numbers"),
        (lambda: cholesky.solve(B[MINE, IS_LAST:]), ValueError, "disagree on the number of vec"),
        (lambda: cholesky.solve(B), ValueError, "on all ranks together"),
        (lambda: coppice.Cholesky(A, context=context), ValueError, "not square"),
        (lambda: coppice.Solver(A[MINE], projects=IS_LAST, context=context), ValueError, "disag"),
        (lambda: graph.shortest_paths([0], None if IS_LAST else [1]), ValueError, "disagree"),
        (lambda: graph.components() if IS_LAST else cholesky.pivots(), RuntimeError, "wants to"),
        (lambda: coppice.Cholesky(-A[MINE], context=context), np.linalg.LinAlgError, "def"),
    ):
        with pytest.raises(error, match=cause):
            call()
    assert_allclose(cholesky.solve(B[MINE]), X[MINE], atol=1e-12)


def test_ranks_drop_objects_in_different_orders():
    with coppice.Context(WORLD) as context:
        matrices = [coppice.Matrix(A[MINE], context=context) for _ in range(2)]
        for held in (2, 0):
            matrices.pop(0 if IS_LAST else -1)
            context.info()
            assert len(context._session._owned) == held


def test_the_manuals_example():
    after = run_from_manual(1, coppice=coppice, MPI=MPI, a=A, b=B, first=MINE.start, last=MINE.stop)
    with after["context"]:
        assert_allclose(after["x"], X[MINE], atol=1e-12)
