"""GMRES, and preconditioners that are written in Python."""

import signal
import threading
import time

import coppice
import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg
from numpy.testing import assert_allclose
from samples import convection

A = convection(12)
N = A.shape[0]
B = np.random.default_rng(1).normal(size=(N, 2))
X = np.linalg.solve(A.toarray(), B)
BOTH = pytest.mark.parametrize(
    "iterate,a", [(coppice.gmres, A), (coppice.conjugate_gradients, A + A.T)], ids=["gmres", "cg"]
)


def test_gmres():
    unrestarted = coppice.gmres(A.tocsc(), B, restart=N)
    assert_allclose(unrestarted.x, X, atol=1e-8)
    assert coppice.gmres(A, B, restart=5).iterations > unrestarted.iterations
    assert coppice.gmres(A, B, X).iterations == 0
    with pytest.raises(coppice.NoConvergenceError) as caught:
        coppice.gmres(A, B[:, 0], max_iterations=2)
    reached = caught.value.result
    residual = np.linalg.norm(B[:, 0] - A @ reached.x) / np.linalg.norm(B[:, 0])
    assert (reached.iterations, reached.residual) == (2, pytest.approx(residual))
    with pytest.raises(ValueError, match="restart is 0"):
        coppice.gmres(A, B, restart=0)


@BOTH
def test_every_kind_of_preconditioner(iterate, a):
    nearby = sp.csc_array(a + 0.01 * sp.identity(N))
    solver = coppice.Solver(nearby)
    operator = scipy.sparse.linalg.aslinearoperator(np.linalg.inv(nearby.toarray()))
    for preconditioner in (solver, solver.solve, operator, coppice.linalg.factorized(nearby)):
        helped = iterate(a, B, preconditioner=preconditioner)
        assert_allclose(a @ helped.x, B, atol=1e-8)
        assert helped.iterations < 10 < iterate(a, B).iterations


def test_a_preconditioner_may_use_the_matrix_that_is_being_solved():
    matrix = coppice.Matrix(A)

    def two_jacobi_steps(r):
        return r / 2 - matrix @ r / 16

    def inner_iteration(r):
        return coppice.gmres(matrix, r, tolerance=1e-3).x

    for function in (two_jacobi_steps, inner_iteration):
        assert_allclose(coppice.gmres(matrix, B, preconditioner=function).x, X, atol=1e-8)


@BOTH
@pytest.mark.parametrize(
    "kind", [KeyError, StopIteration, KeyboardInterrupt, SystemExit, coppice.NoConvergenceError]
)
def test_an_exception_in_the_preconditioner_comes_out(iterate, a, kind):
    failure, calls = kind("mine"), []

    def fail_at_the_third_call(r):
        calls.append(r)
        if len(calls) == 3:
            raise failure
        return r

    with pytest.raises(kind) as caught:
        iterate(a, B, preconditioner=fail_at_the_third_call)
    assert caught.value is failure
    assert caught.traceback[-1].name == "fail_at_the_third_call"
    assert len(calls) == 3
    assert_allclose(a @ iterate(a, B).x, B, atol=1e-8)


@BOTH
@pytest.mark.parametrize(
    "function,error,cause",
    [
        (lambda r: r[1:], ValueError, "result has the shape"),
        (lambda r: r * 1j, TypeError, "real numbers, not complex"),
        (lambda r: None, TypeError, "real numbers"),
        (lambda r: r * np.nan, coppice.CoppiceError, "finite|NaN"),
        (lambda r: coppice.default_context().close(), RuntimeError, "cannot be closed"),
    ],
)
def test_a_preconditioner_that_misbehaves(iterate, a, function, error, cause):
    with pytest.raises(error, match=cause):
        iterate(a, B, preconditioner=function)


def test_ctrl_c_while_the_library_works():
    matrix, has_begun = coppice.Matrix(convection(200)), threading.Event()

    def press():
        has_begun.wait()
        time.sleep(0.01)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        b = np.ones(200**2)
        coppice.gmres(matrix, b, tolerance=1e-300, preconditioner=lambda r: has_begun.set() or r)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
