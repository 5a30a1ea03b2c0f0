"""Complex values, alone and with real ones, against NumPy's dense answers."""

import coppice
import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
from numpy.testing import assert_allclose
from samples import (
    FORMS,
    complex_like,
    free_grids,
    positive_definite,
    saddle_point,
    unsymmetric,
    with_phases,
)

N = 60
REAL = positive_definite(1, N)
HERMITIAN = complex_like(2, REAL, is_hermitian=True)
INDEFINITE = complex_like(3, saddle_point(4, N - 15, 15), is_hermitian=True)
SYMMETRIC = complex_like(5, REAL, is_hermitian=False)
GENERAL = with_phases(6, unsymmetric(7, N))
B = np.random.default_rng(8).normal(size=(N, 6)).view(complex)


def expect_solution(x, a, b):
    expected = np.linalg.solve(a.toarray(), b)
    assert (x.dtype, x.shape) == (expected.dtype, expected.shape)
    assert_allclose(x, expected, atol=1e-9)


@pytest.mark.parametrize(
    "form",
    [FORMS[name] for name in ("csr", "csc", "lil", "repeated_coo", "strided", "list")]
    + [lambda a: a.astype(np.complex64)],
)
def test_forms_of_matrix(form):
    matrix = coppice.Matrix(form(GENERAL))
    assert matrix.dtype == np.complex128
    assert_allclose(matrix @ B, GENERAL @ B, atol=1e-4)


@pytest.mark.parametrize(
    "a,method",
    [(HERMITIAN, "cholesky"), (INDEFINITE, "ldlt"), (SYMMETRIC, "ldlt"), (GENERAL, "lu")]
    + [(unsymmetric(7, N), "lu")],
)
def test_what_a_solver_offers(a, method):
    solver, dense = coppice.Solver(a), a.toarray()
    assert solver.info.method == method
    expect_solution(solver.solve(B), a, B)
    expect_solution(solver.solve(B, transposed=True), a.T, B)
    expect_solution(solver.solve(B, adjoint=True), a.conj().T, B)
    assert solver.slogdet() == pytest.approx(tuple(np.linalg.slogdet(dense)))
    assert isinstance(solver.slogdet()[0], complex) == np.iscomplexobj(dense)
    if np.array_equal(dense, dense.conj().T):
        negative = (np.linalg.eigvalsh(dense) < 0).sum()
        assert solver.inertia == (N - negative, negative, 0)
    else:
        with pytest.raises(ValueError, match="no inertia"):
            _ = solver.inertia


@pytest.mark.parametrize("a", [REAL, HERMITIAN])
def test_any_type_of_vector_with_any_type_of_matrix(a):
    matrix = coppice.Matrix(a)
    solver = coppice.Solver(matrix)
    for b in (B, B.real, B[:, 0], B[:, :0], B.real + 0j, B.astype(np.complex64), B[:, 1].tolist()):
        assert_allclose(matrix @ b, a @ np.array(b), atol=1e-12)
        expect_solution(solver.solve(b), a, b)
        expect_solution(coppice.conjugate_gradients(matrix, b).x, a, b)
        expect_solution(coppice.gmres(matrix, b).x, a, b)
    x = np.asfortranarray(B)
    assert solver.solve(x, out=x) is x
    expect_solution(x, a, B)
    assert coppice.gmres(matrix, B, x).iterations == 0
    expect_solution(coppice.gmres(matrix, B.real, B).x, a, B.real + 0j)


@pytest.mark.parametrize("iterate", [coppice.conjugate_gradients, coppice.gmres])
def test_preconditioners(iterate):
    for a in (REAL, HERMITIAN):
        solver = coppice.Solver(a)
        for preconditioner in (solver, solver.solve):
            result = iterate(a, B, preconditioner=preconditioner)
            assert result.iterations <= 2
            expect_solution(result.x, a, B)
    nearby = REAL + 1e-4 * HERMITIAN
    result = iterate(nearby, B, preconditioner=coppice.Solver(REAL))
    assert result.iterations <= 4
    expect_solution(result.x, nearby, B)


@pytest.mark.parametrize("a,is_hermitian", [(HERMITIAN, True), (SYMMETRIC, False)])
def test_one_triangle(a, is_hermitian):
    upper = sp.triu(a, format="csr")
    solver = coppice.Solver(coppice.Matrix(upper, storage="upper", is_hermitian=is_hermitian))
    expect_solution(solver.solve(B), a, B)
    solver.factor(2 * upper)
    expect_solution(solver.solve(B), 2 * a, B)


def test_later_values_of_any_kind():
    solver = coppice.Solver(HERMITIAN)
    for a in (REAL, SYMMETRIC, REAL.tocoo(), with_phases(9, REAL)):
        solver.factor(a)
        expect_solution(solver.solve(B), a, B)


@pytest.mark.parametrize(
    "a,symmetry",
    [
        (REAL, "symmetric"),
        (SYMMETRIC, "symmetric"),
        (HERMITIAN, "hermitian"),
        (GENERAL[:9], "general"),
    ],
)
def test_a_file_that_scipy_wrote(a, symmetry, tmp_path):
    scipy.io.mmwrite(tmp_path / "a.mtx", a, symmetry=symmetry)
    found = coppice.read_matrix(tmp_path / "a.mtx")
    assert found.dtype == a.dtype
    assert_allclose(found.toarray(), a.toarray(), atol=1e-13)


def test_the_lower_factor():
    cholesky = coppice.Cholesky(HERMITIAN)
    lower, order = cholesky.lower().toarray(), cholesky.permutation
    assert_allclose(lower @ lower.conj().T, HERMITIAN[order][:, order].toarray(), atol=1e-12)


def test_a_singular_matrix():
    turn = with_phases(10, sp.identity(25))
    for a in (turn @ free_grids(3, 4) @ other for other in (turn.conj(), turn, turn @ turn)):
        solver = coppice.Solver(a, projects=True)
        basis = solver.null_space()
        assert solver.slogdet() == (0, -np.inf)
        assert_allclose(basis.conj().T @ basis, np.eye(2), atol=1e-12)
        assert_allclose(a @ basis, 0, atol=1e-12)
        assert_allclose(
            solver.solve(B[:25]), np.linalg.pinv(a.toarray(), 1e-10) @ B[:25], atol=1e-9
        )


@pytest.mark.parametrize(
    "call,error,cause",
    [
        (lambda: coppice.Solver(REAL).factor(HERMITIAN), TypeError, "real numbers, not complex"),
        (lambda: coppice.Solver(REAL).factor(coppice.Matrix(HERMITIAN)), ValueError, "complex"),
        (lambda: coppice.Matrix(REAL).set_values(HERMITIAN.data), TypeError, "real numbers"),
        (lambda: coppice.Matrix(REAL).dot(B[:, 0], out=np.empty(N)), ValueError, "complex128"),
        (lambda: coppice.Cholesky(SYMMETRIC), ValueError, "Hermitian"),
        (lambda: coppice.Solver(REAL).solve(B, transposed=True, adjoint=True), ValueError, "both"),
        (
            lambda: coppice.gmres(REAL, B, preconditioner=coppice.Solver(HERMITIAN)),
            TypeError,
            "too",
        ),
        (lambda: coppice.read_matrix("absent.mtx"), coppice.ReadError, "absent"),
        (lambda: coppice.Graph(HERMITIAN), TypeError, "real numbers"),
    ],
)
def test_bad_input(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
