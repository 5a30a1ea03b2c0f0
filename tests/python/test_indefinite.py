"""Indefinite and singular systems, against NumPy's dense answers."""

import coppice
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from samples import free_grids, positive_definite, random_arcs, saddle_point

N = 90
B = np.random.default_rng(1).normal(size=(N, 3))
ARCS = random_arcs(2, N, 5 * N) + sp.eye(N, k=1)
REGULAR = {
    "definite": positive_definite(3, N),
    "negative": -positive_definite(3, N),
    "positive_diagonal": free_grids(9, 3) - 0.7 * sp.identity(N),
    "zero_diagonal": sp.triu(ARCS, 1) + sp.triu(ARCS, 1).T,
    "saddle_point": saddle_point(4, 59, 31),
}
SINGULAR = {
    "semidefinite": free_grids(9, 3),
    "at_an_eigenvalue": free_grids(9, 3) - sp.identity(N),
    "repeated_constraint": saddle_point(4, 59, 30)[[*range(89), 88]][:, [*range(89), 88]],
    "zero": sp.csr_array((N, N)),
}


def inertia_of(a):
    eigenvalues = np.linalg.eigvalsh(a.toarray())
    return sum(eigenvalues > 1e-10), sum(eigenvalues < -1e-10), sum(abs(eigenvalues) <= 1e-10)


def expect_regular(solver, a):
    assert_allclose(solver.solve(B), np.linalg.solve(a.toarray(), B), atol=1e-10)
    assert solver.inertia == inertia_of(a)
    assert solver.slogdet() == pytest.approx(tuple(np.linalg.slogdet(a.toarray())))
    assert solver.null_space().shape == (N, 0)


@pytest.mark.parametrize("method", ["auto", "ldlt"])
@pytest.mark.parametrize("name", REGULAR)
def test_a_regular_matrix(name, method):
    solver = coppice.Solver(REGULAR[name], method)
    expect_regular(solver, REGULAR[name])
    assert solver.info.method == ("cholesky" if (name, method) == ("definite", "auto") else "ldlt")


def test_solve_chooses_the_method_and_cholesky_does_not():
    a = REGULAR["saddle_point"]
    assert_allclose(a @ coppice.solve(a, B), B, atol=1e-12)
    with pytest.raises(coppice.NotPositiveDefiniteError):
        coppice.Solver(a, method="cholesky")
    with pytest.raises(ValueError, match="not one of 'auto', 'cholesky', 'ldlt', 'lu'"):
        coppice.Solver(a, method="qr")


def test_the_inertia_follows_a_shift():
    shifted = [free_grids(9, 3) - shift * sp.identity(N) for shift in (-1, 0.7, 4.1, 9, -2)]
    solver = coppice.Solver(shifted[0], factor=False)
    with pytest.raises(coppice.InputError, match="no factor"):
        solver.slogdet()
    for a in shifted:
        solver.factor(a)
        expect_regular(solver, a)


def test_a_quasi_definite_matrix_keeps_the_given_order():
    a, order = saddle_point(5, 59, 31, penalty=1e-3), np.arange(N)[::-1]
    solver = coppice.Solver(a, ordering=order, is_quasi_definite=True)
    expect_regular(solver, a)
    definite = coppice.Cholesky(abs(a) + 1e3 * sp.identity(N), ordering=order)
    assert list(solver.permutation) == list(definite.permutation)


@pytest.mark.parametrize("name", SINGULAR)
def test_a_singular_matrix(name):
    a = SINGULAR[name]
    with pytest.warns(coppice.CoppiceWarning, match="singular"):
        solver = coppice.Solver(a)
    assert_allclose(a @ solver.solve(a @ B), a @ B, atol=1e-9)
    with pytest.raises(coppice.SingularError):
        solver.solve(B)
    assert solver.inertia == inertia_of(a)
    assert solver.slogdet() == (0, -np.inf)
    basis = solver.null_space()
    assert_allclose(basis.T @ basis, np.identity(solver.inertia.zero), atol=1e-12)
    assert_allclose(a @ basis, 0, atol=1e-11)


@pytest.mark.parametrize("name", SINGULAR)
def test_projection(name):
    x = coppice.Solver(SINGULAR[name], projects=True).solve(B)
    assert_allclose(x, np.linalg.pinv(SINGULAR[name].toarray(), 1e-10) @ B, atol=1e-10)


def test_cholesky_has_null_pivots_too():
    cholesky = coppice.Cholesky(free_grids(6), projects=True)
    assert cholesky.inertia == (35, 0, 1)
    assert_allclose(abs(cholesky.null_space()), 1 / 6)
    with pytest.raises(coppice.NotPositiveDefiniteError):
        cholesky.lower()


@pytest.mark.parametrize("kind", ["definite", "saddle_point"])
def test_a_float_factor_serves_until_the_inertia_is_asked_for(kind):
    a = REGULAR[kind]
    solver = coppice.Solver(a, precision="mixed")
    assert_allclose(solver.solve(B), np.linalg.solve(a.toarray(), B), atol=1e-10)
    assert solver.info.precision == "mixed"
    expect_regular(solver, a)
    assert solver.info.precision == "double"
