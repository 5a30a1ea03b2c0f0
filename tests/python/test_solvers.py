"""Products, Cholesky and conjugate gradients, against SciPy and NumPy."""

import coppice
import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg
from numpy.testing import assert_allclose, assert_array_equal
from samples import FORMS, positive_definite, random_arcs, run_from_manual, strided, unsorted

N = 60
A = positive_definite(1, N)
B = np.random.default_rng(2).normal(size=(N, 5))
X = np.linalg.solve(A.toarray(), B)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_matrix(form):
    wide = random_arcs(3, 34, 200, columns=N)
    assert_allclose(coppice.Matrix(FORMS[form](wide)) @ B, wide @ B, atol=1e-12)
    assert_allclose(coppice.solve(FORMS[form](A), B), X, atol=1e-12)


@pytest.mark.parametrize(
    "b",
    [B[:, 0], B[:, :1], B[:, :0], B[::-1], strided(B), np.asfortranarray(B), B.tolist(), B > 0]
    + [B.astype(kind) for kind in ("f4", "i1", ">f8")],
)
def test_every_form_of_vector(b):
    plain = np.array(b, float)
    exact = np.linalg.solve(A.toarray(), plain)
    for found, expected in (
        (coppice.Matrix(A) @ b, A @ plain),
        (coppice.solve(A, b), exact),
        (coppice.conjugate_gradients(A, b, tolerance=1e-13).x, exact),
    ):
        assert found.shape == plain.shape
        assert_allclose(found, expected, atol=1e-10)
    assert_array_equal(np.array(b, float), plain)


@pytest.mark.parametrize("storage,half", [("lower", sp.tril), ("upper", sp.triu)])
def test_one_triangle(storage, half):
    matrix = coppice.Matrix(half(A), storage=storage)
    cholesky = coppice.Cholesky(matrix)
    cholesky.factor(half(2 * A))
    assert matrix.nnz == A.nnz
    assert_allclose(cholesky.solve(B), X / 2, atol=1e-12)


def test_refactor():
    matrix = coppice.Matrix(A)
    cholesky = coppice.Cholesky(matrix, factor=False)
    with pytest.raises(coppice.InputError, match="no factor"):
        cholesky.solve(B)
    matrix.set_values(4 * A.data)
    cholesky.factor(matrix)
    matrix.close()
    in_place = B.copy(order="F")
    assert cholesky.solve(in_place, out=in_place) is in_place
    assert_allclose(in_place, X / 4, atol=1e-12)
    assert cholesky.info.backward_error < 1e-14
    with pytest.raises(coppice.InputError) as caught:
        cholesky.factor(np.ones((N, N)) + np.identity(N))
    assert caught.value.status == "pattern_changed"


def test_refactor_with_a_matrix_that_changes_in_place():
    a = unsorted(A)
    cholesky = coppice.Cholesky(a)
    for scale, change in ((2, None), (4, a.sort_indices), (8, None)):
        a.data *= 2
        if change:
            change()
        cholesky.factor(a)
        assert_allclose(cholesky.solve(B), X / scale, atol=1e-12)


def test_explicit_zeros_belong_to_the_pattern():
    zeros = A.copy()
    zeros.data[zeros.data < 0] = 0
    cholesky = coppice.Cholesky(zeros)
    cholesky.factor(A)
    assert_allclose(cholesky.solve(B), X, atol=1e-12)


@pytest.mark.parametrize("ordering", ["dissection", "metis", "amd", "natural", np.arange(N)[::-1]])
def test_the_factor_itself(ordering):
    cholesky = coppice.Cholesky(A, ordering=ordering, max_refinements=0)
    lower, p = cholesky.lower(), cholesky.permutation
    assert_allclose((lower @ lower.T).toarray(), A.toarray()[p][:, p], atol=1e-11)
    assert cholesky.pivots().log_determinant == pytest.approx(np.linalg.slogdet(A.toarray())[1])
    assert cholesky.info.ordering == (ordering if isinstance(ordering, str) else "given")
    cholesky.solve(B)
    assert cholesky.info.backward_error < 1e-14


def test_empty_matrix():
    assert coppice.solve(sp.csr_array((0, 0)), []).shape == (0,)
    assert_array_equal(coppice.Matrix(sp.csr_array((2, 3))) @ np.ones(3), [0, 0])


def test_not_positive_definite():
    with pytest.raises(np.linalg.LinAlgError, match="not positive definite") as caught:
        coppice.Cholesky([[1, 2], [2, 1]], ordering="natural")
    assert caught.value.column == 1


def test_a_nearly_singular_matrix_warns_its_caller():
    with pytest.warns(coppice.CoppiceWarning, match="singular") as caught:
        coppice.solve([[1, 1], [1, 1 + 1e-15]], [1, 1])
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("ignore::coppice.CoppiceWarning")
def test_a_singular_system_raises_unless_it_is_allowed():
    free = [[1, -1], [-1, 1 + 2**-50]]
    with pytest.raises(np.linalg.LinAlgError, match="range") as caught:
        coppice.solve(free, [1, 1])
    assert isinstance(caught.value, coppice.SingularError)
    x = coppice.Cholesky(free, allows_singular=True).solve([1, 0])
    assert x[0] == pytest.approx(x[1])


def test_refactor_after_entries_cancelled():
    cholesky = coppice.Cholesky(A)
    below = sp.tril(A, -N // 2)
    fewer = A - below - below.T
    assert fewer.nnz < A.nnz
    for a in (fewer, A):
        cholesky.factor(a)
        assert_allclose(a @ cholesky.solve(B), B, atol=1e-12)


def test_mirror_images_that_differ_in_the_last_bit_of_a_float32():
    a = A.toarray().astype(np.float32)
    a = np.where(np.triu(a, 1) != 0, np.nextafter(a, np.float32(0)), a)
    assert_allclose(coppice.solve(a, B), np.linalg.solve(a.astype(float), B), atol=1e-12)


def test_conjugate_gradients():
    plain = coppice.conjugate_gradients(A, B[:, 0])
    nearby = coppice.Cholesky(A + 0.01 * sp.identity(N))
    helped = coppice.conjugate_gradients(A, B[:, 0], preconditioner=nearby)
    assert 0 < helped.iterations < plain.iterations / 2
    assert helped.residual <= 1e-10
    assert coppice.conjugate_gradients(A, B, X).iterations == 0
    with pytest.raises(coppice.NoConvergenceError) as caught:
        coppice.conjugate_gradients(A, B[:, 0], max_iterations=2)
    reached = caught.value.result
    residual = np.linalg.norm(B[:, 0] - A @ reached.x) / np.linalg.norm(B[:, 0])
    assert reached.residual == pytest.approx(residual)


def test_as_an_operator_of_scipy():
    x, failed = scipy.sparse.linalg.cg(coppice.Matrix(A), B[:, 0], atol=0)
    assert not failed
    assert_allclose(x, X[:, 0], atol=1e-3)


def damaged(form, **arrays):
    a = A.asformat(form, copy=True)
    for name, change in arrays.items():
        setattr(a, name, change(getattr(a, name)))
    return a


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "call,error,cause",
    [
        (lambda: coppice.Matrix("a.mtx"), TypeError, "must hold numbers"),
        (lambda: coppice.Matrix(None), TypeError, "must hold numbers"),
        (lambda: coppice.Matrix(np.ones(3)), ValueError, "two dimensions"),
        (lambda: coppice.Matrix(A, storage="both"), ValueError, "not one of 'general'"),
        (lambda: coppice.Matrix(A, storage="lower"), ValueError, "not in the lower triangle"),
        (lambda: coppice.Matrix(A, context=3), TypeError, "pass coppice.Context"),
        (lambda: coppice.Matrix(damaged("csr", indices=lambda i: i + 1)), ValueError, "outside"),
        (lambda: coppice.Matrix(damaged("csc", indices=lambda i: i - 1)), ValueError, "outside"),
        (lambda: coppice.Matrix(damaged("coo", col=lambda i: i + 1)), ValueError, "outside"),
        (lambda: coppice.Matrix(damaged("bsr", indices=lambda i: i + 9)), ValueError, "ind"),
        (lambda: coppice.Matrix(damaged("csr", indptr=lambda p: p[:9])), ValueError, "offsets"),
        (lambda: coppice.Matrix(damaged("csr", indptr=lambda p: p * 9)), ValueError, "indices"),
        (
            lambda: coppice.Matrix(damaged("csr", indptr=lambda p: np.r_[0, 10**6, p[2:]])),
            ValueError,
            "offset",
        ),
        (lambda: coppice.Matrix(damaged("csr", data=lambda v: v[:9])), ValueError, "values"),
        (lambda: coppice.Matrix(sp.coo_array((2**31, 2))), coppice.CoppiceError, "the limit"),
        (lambda: coppice.Matrix(A).set_values([1, 2]), ValueError, "2 values were given"),
        (lambda: coppice.Matrix(A) @ B[1:], ValueError, "x has 59 rows, not 60"),
        (lambda: coppice.Matrix(A) @ A, TypeError, "x is sparse"),
        (lambda: coppice.Matrix(A) @ 2, ValueError, "one or two dimensions"),
        (lambda: B.T @ coppice.Matrix(A), TypeError, "unsupported operand"),
        (lambda: coppice.Matrix(A).dot(B, out=np.empty((N, 5))), ValueError, "Fortran order"),
        (lambda: coppice.Matrix(A).dot(B[:, 0], out=np.empty(N, "f")), ValueError, "float64"),
        (
            lambda: coppice.Matrix(A).dot(B[:, 0], out=read_only(np.empty(N))),
            ValueError,
            "writable",
        ),
        (lambda: coppice.solve(A[1:], B), ValueError, "not square"),
        (lambda: coppice.solve(sp.triu(A), B), ValueError, "(?i)not symmetric.*lu"),
        (lambda: coppice.Cholesky(A + sp.triu(A)), ValueError, "not symmetric"),
        (lambda: coppice.solve(A * np.nan, B), ValueError, "finite|NaN"),
        (lambda: coppice.solve(A, B * np.nan), ValueError, "finite|NaN"),
        (lambda: coppice.solve(A, B.astype(str)), TypeError, "b must hold numbers"),
        (lambda: coppice.solve(A, np.ma.masked_less(B, 0)), ValueError, "masked"),
        (lambda: coppice.Cholesky(A, ordering=[0, 1]), ValueError, "2 rows, not 60"),
        (lambda: coppice.Cholesky(A, ordering=[0] * N), ValueError, "permutation"),
        (lambda: coppice.Cholesky(A, ordering="given"), ValueError, "permutation"),
        (lambda: coppice.Cholesky(A, max_refinements=2**32), ValueError, "out of range"),
        (lambda: coppice.conjugate_gradients(A, B, B[:, 0]), ValueError, "x0 has the shape"),
        (lambda: coppice.conjugate_gradients(A, B, tolerance=0), ValueError, "positive"),
        (lambda: coppice.conjugate_gradients(A, B, preconditioner=A), TypeError, "Cholesky"),
    ],
)
def test_bad_input(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_the_manuals_example():
    roads = sp.csr_array([[0, 2.0, 9], [0, 0, 3], [0, 0, 0]])
    after = run_from_manual(0, a=A, b=B, a_later=2 * A, roads=roads, depots=[0])
    assert_allclose(after["x"], X, atol=1e-12)
    assert_allclose(after["solver"].solve(B), X / 2, atol=1e-12)
    assert_array_equal(after["distances"], [[0, 2, 5]])
