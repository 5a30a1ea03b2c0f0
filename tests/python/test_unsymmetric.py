"""Unsymmetric systems, against NumPy's dense answers."""

import coppice
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from samples import FORMS, convection, markov_generator, positive_definite, unsymmetric

N = 100
A = unsymmetric(1, N)
B = np.random.default_rng(2).normal(size=(N, 3))
SYMMETRIC = positive_definite(3, N)


def expect_solutions(solver, a):
    dense = a.toarray()
    assert_allclose(solver.solve(B), np.linalg.solve(dense, B), atol=1e-11)
    assert_allclose(solver.solve(B, transposed=True), np.linalg.solve(dense.T, B), atol=1e-11)
    assert solver.slogdet() == pytest.approx(tuple(np.linalg.slogdet(dense)))
    assert solver.null_space().shape == (N, 0)


@pytest.mark.parametrize("form", FORMS)
def test_no_form_of_matrix_is_read_as_its_transpose(form):
    assert_allclose(A @ coppice.solve(FORMS[form](A), B), B, atol=1e-11)


@pytest.mark.parametrize(
    "a,asked,used",
    [
        (A, "auto", "lu"),
        (convection(10), "auto", "lu"),
        (SYMMETRIC, "lu", "lu"),
        (sp.triu(SYMMETRIC), "lu", "lu"),
        (sp.vstack([sp.eye(7, N), SYMMETRIC[7:]]), "auto", "cholesky"),
    ],
)
def test_what_a_solver_offers(a, asked, used):
    solver = coppice.Solver(a, asked)
    assert solver.info.method == used
    expect_solutions(solver, a)
    with pytest.raises(ValueError, match="no inertia"):
        _ = solver.inertia
    expect_solutions(coppice.Solver(a, asked, ordering=solver.permutation), a)


def test_lu_has_no_lower_factor_to_give():
    with pytest.raises(coppice.CoppiceError, match="Cholesky"):
        coppice.Solver(A).lower()


def test_refactor_as_symmetry_is_lost_and_the_format_changes():
    solver = coppice.Solver(SYMMETRIC)
    expect_solutions(solver, SYMMETRIC)
    skewed = sp.csr_array(SYMMETRIC - sp.triu(SYMMETRIC, 1) / 2)
    # The transpose is CSC, with the very same arrays.
    for a in (skewed, skewed.T, 2 * skewed.T, skewed.tocoo()):
        solver.factor(a)
        expect_solutions(solver, a)


def test_a_triangular_matrix_needs_the_method():
    a = sp.tril(SYMMETRIC)
    assert_allclose(a @ coppice.solve(a, B, method="lu"), B, atol=1e-12)


def test_a_singular_matrix():
    a = markov_generator(4, N)
    with pytest.warns(coppice.CoppiceWarning, match="singular"):
        solver = coppice.Solver(a)
    assert solver.slogdet() == (0, -np.inf)
    assert_allclose(abs(solver.null_space()), np.full((N, 1), N**-0.5))
    assert_allclose(a @ solver.solve(a @ B), a @ B, atol=1e-9)
    assert_allclose(a.T @ solver.solve(a.T @ B, transposed=True), a.T @ B, atol=1e-9)
    with pytest.raises(coppice.SingularError):
        solver.solve(B)
    projecting, inverse = coppice.Solver(a, projects=True), np.linalg.pinv(a.toarray(), 1e-10)
    assert_allclose(projecting.solve(B), inverse @ B, atol=1e-10)
    assert_allclose(projecting.solve(B, transposed=True), inverse.T @ B, atol=1e-10)


def test_a_structurally_singular_matrix():
    with pytest.raises(coppice.SingularError, match="row"):
        coppice.Solver([[1, 2, 3], [4, 0, 0], [5, 0, 0]], factor=False)
