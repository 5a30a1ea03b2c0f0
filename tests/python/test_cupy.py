"""CuPy's arrays give results on the device that equal those from the host's."""

import os
import subprocess
import sys

import coppice
import cupy
import cupyx.scipy.sparse
import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose
from samples import free_grids, positive_definite, random_arcs, with_phases


def assert_on_device(found, expected):
    assert isinstance(found, cupy.ndarray)
    assert_allclose(found.get(), expected, atol=1e-8)


def test_solvers_on_a_stream():
    a, b = positive_definite(1, 300), np.random.default_rng(2).normal(size=(300, 3))
    x = np.linalg.solve(a.toarray(), b)
    with cupy.cuda.Stream(non_blocking=True):
        matrix, right_side = coppice.Matrix(cupyx.scipy.sparse.csr_matrix(a)), cupy.asarray(b)
        assert_on_device(matrix @ right_side, a @ b)
        assert_on_device(coppice.solve(matrix, right_side), x)
        assert_on_device(coppice.conjugate_gradients(matrix, right_side[:, 0]).x, x[:, 0])


def test_real_and_complex_values_together():
    real, b = positive_definite(1, 300), np.random.default_rng(2).normal(size=(300, 3))
    for a in (real, with_phases(3, real)):
        matrix = coppice.Matrix(cupyx.scipy.sparse.csr_matrix(a))
        for given in (b, b + 1j * b[::-1], (1j * b[:, 0]).astype(np.complex64)):
            with cupy.cuda.Stream(non_blocking=True):
                assert_on_device(matrix @ cupy.asarray(given), a @ given)
                x = coppice.solve(matrix, cupy.asarray(given))
                assert_on_device(x, np.linalg.solve(a.toarray(), given))


def test_a_singular_system():
    solver = coppice.Solver(cupyx.scipy.sparse.csr_matrix(-free_grids(5)), projects=True)
    assert solver.inertia == (0, 24, 1)
    assert_on_device(abs(solver.null_space()), np.full((25, 1), 0.2))
    assert_on_device(solver.solve(cupy.ones(25)), np.zeros(25))


def test_graphs():
    host = random_arcs(3, 200, 400)
    device = cupyx.scipy.sparse.csr_matrix(host)
    for find in (
        lambda arcs: coppice.csgraph.connected_components(arcs, connection="strong")[1],
        lambda arcs: coppice.csgraph.minimum_spanning_tree(arcs).toarray(),
        lambda arcs: coppice.csgraph.shortest_path(arcs, return_predecessors=True)[1],
        lambda arcs: coppice.csgraph.dijkstra(arcs, indices=[1, 2], min_only=True),
        lambda arcs: coppice.Graph(arcs).topological_sort(condense=True).order,
    ):
        assert_on_device(find(device), find(host))


def test_chain_and_load_flow():
    assert_on_device(coppice.multi_dot([2 * cupy.eye(3)] * 4), 16 * np.eye(3))
    flow, scale = coppice.LoadFlow(coppice.Network.generate("feeder:50")), np.linspace(0.1, 1, 99)
    found = flow.solve(scale=cupy.asarray(scale), slack_pu=1.01)
    assert_on_device(found.voltage_pu, flow.solve(scale=scale, slack_pu=1.01).voltage_pu)


FIRST_RUN = """
import coppice, cupy, numpy, scipy.sparse
mine = cupy.arange(1000.0)
coppice.solve(scipy.sparse.identity(3, format="csr"), numpy.ones(3))
assert mine.sum() == 499500
"""


@pytest.mark.parametrize("gpus", ["0", "1"])
def test_arrays_survive_a_first_run(tmp_path, gpus):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("STARPU_", "XDG_"))}
    fresh = inherited | {"HOME": str(tmp_path), "STARPU_NCUDA": gpus}
    subprocess.run([sys.executable, "-c", FIRST_RUN], env=fresh, check=True)


LATE_FILL = """
template <typename T> __global__ void late_fill(T *to, long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {}
    to[threadIdx.x] = 2;
}
"""


class WithoutStream:
    """As a PyTorch tensor shows itself."""

    def __init__(self, array):
        self.__cuda_array_interface__ = dict(array.__cuda_array_interface__, version=2)
        del self.__cuda_array_interface__["stream"]


@pytest.mark.parametrize(("dtype", "name"), [(np.float64, "double"), (np.float32, "float")])
def test_array_from_an_unnamed_stream_is_awaited(dtype, name):
    kernel = f"late_fill<{name}>"
    late_fill = cupy.RawModule(code=LATE_FILL, name_expressions=[kernel]).get_function(kernel)
    matrix, x = coppice.Matrix(scipy.sparse.identity(32, format="csr")), cupy.zeros(32, dtype)
    assert_on_device(matrix.dot(WithoutStream(x)), np.zeros(32))
    with cupy.cuda.Stream(non_blocking=True):
        late_fill((1,), (32,), (x, np.int64(400_000_000)))
    assert_on_device(matrix.dot(WithoutStream(x)), np.full(32, 2))


def test_dense_matrix_from_an_unnamed_stream_is_awaited():
    kernel = "late_fill<double>"
    late_fill = cupy.RawModule(code=LATE_FILL, name_expressions=[kernel]).get_function(kernel)
    row = cupy.ones((1, 32))
    assert_allclose(coppice.Matrix(WithoutStream(row)).dot(np.ones(32)), [32])
    row[:] = 0
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        late_fill((1,), (32,), (row, np.int64(400_000_000)))
    assert_allclose(coppice.Matrix(WithoutStream(row)).dot(np.ones(32)), [64])
