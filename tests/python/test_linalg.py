"""coppice.linalg beside SciPy's functions, and under the installed SciPy's own tests of those."""

import inspect
import warnings

import coppice
import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as theirs
from coppice import linalg as ours
from numpy.testing import assert_allclose, assert_array_equal
from samples import (
    FORMS,
    complex_like,
    for_scipy,
    free_grids,
    markov_generator,
    positive_definite,
    unsymmetric,
    with_phases,
)

pytestmark = pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")

N = 40
A = unsymmetric(1, N)
SYMMETRIC = positive_definite(2, N)
B = np.random.default_rng(3).integers(-2, 3, size=(N, 70)).astype(float)
RIGHT_SIDES = [B[:, 0], B[:, :1], B[:, :0], B, B.tolist()] + [
    kind(B[:, :columns]) for kind in (sp.csc_array, sp.coo_matrix) for columns in (1, 70)
]


def dense(x):
    return x.toarray() if sp.issparse(x) else x


def expect_same(found, expected):
    assert (type(found), found.shape, found.dtype) == (
        type(expected),
        expected.shape,
        expected.dtype,
    )
    assert_allclose(dense(found), dense(expected), atol=1e3 * np.finfo(found.dtype).eps)


@pytest.mark.parametrize("name", ["spsolve", "factorized"])
def test_signatures(name):
    def arguments(module):
        found = inspect.signature(getattr(module, name)).parameters.values()
        return [(argument.name, argument.kind, argument.default) for argument in found]

    assert arguments(ours) == arguments(theirs)


@pytest.mark.parametrize("form", ["csr_matrix", "csc", "lil", "repeated_coo", "dense"])
def test_every_kind_of_result(form):
    for b in RIGHT_SIDES:
        expect_same(ours.spsolve(FORMS[form](A), b), theirs.spsolve(for_scipy(FORMS[form](A)), b))


@pytest.mark.parametrize("of_a", ["f4", "f8", "i1", "i4", "c8", "c16"])
def test_types(of_a):
    a = for_scipy(with_phases(4, A) if "c" in of_a else A).astype(of_a)
    for of_b in ("f4", "f8", "i1", "i8", "?", "c8", "c16"):
        columns = (B[:, :2] + 1j * B[:, 2:4] if "c" in of_b else B[:, :2]).astype(of_b)
        for b in (columns[:, 0], sp.csc_array(columns)):
            expect_same(ours.spsolve(a, b), theirs.spsolve(a, b))
    b = B.astype("f4")
    expect_same(ours.factorized(a)(b), theirs.factorized(a)(b))


@pytest.mark.parametrize(
    "a",
    [A, SYMMETRIC, -SYMMETRIC, sp.tril(SYMMETRIC), sp.triu(SYMMETRIC)]
    + [with_phases(4, a) for a in (A, sp.tril(SYMMETRIC))]
    + [complex_like(5, SYMMETRIC, is_hermitian) for is_hermitian in (False, True)],
)
def test_every_kind_of_matrix(a):
    a = for_scipy(sp.csc_array(a))
    expect_same(ours.spsolve(a, B), theirs.spsolve(a, B))
    solve, reference = ours.factorized(a), theirs.factorized(a)
    for b in (B[:, 0], B[:, :1], B):
        for trans in "NTH":
            expect_same(solve(b, trans), reference(b, trans))


@pytest.mark.parametrize("kind", [sp.coo_array, sp.csr_array])
def test_a_sparse_vector(kind):
    """Before version 1.13, SciPy makes a row of it."""
    b = kind(B[:, 0])
    if b.ndim == 1:
        expect_same(ours.spsolve(A, b), ours.spsolve(A, B[:, 0]))


def test_a_sparse_solution_stays_sparse():
    a = sp.csc_array(sp.block_diag([unsymmetric(seed, 5) for seed in range(8)]))
    assert ours.spsolve(a, sp.identity(N, format="csc")).nnz <= 8 * 5 * 5


def test_an_ill_conditioned_matrix_is_not_singular():
    a = sp.diags(np.logspace(-30, 30, N)) @ A
    assert_allclose(ours.spsolve(a, a @ B), B, atol=1e-11)


def test_nearly_symmetric_and_ill_conditioned():
    draw = np.random.default_rng(5)
    for n in range(2, 20):
        q = np.linalg.qr(draw.normal(size=(n, n)))[0]
        a = (q * np.logspace(0, -9, n)) @ q.T * (1 + 1e-7 * draw.normal(size=(n, n)))
        x = ours.spsolve(a, B[0, :n])
        assert_allclose(a @ x, B[0, :n], atol=1e-13 * abs(x).max())


@pytest.mark.parametrize(
    "a",
    [
        sp.csr_array((3, 3)),
        sp.csr_array([[1, 2, 3], [4, 0, 0], [5, 0, 0]]),
        sp.csr_array([[0, 1], [0, 1]]),
        sp.csr_array([[1, 2], [3, 6]]),
        sp.csr_array([[1, 1j], [1j, -1]]),
        free_grids(7) / 3,
        markov_generator(4, N) / 7,
    ],
)
def test_a_singular_matrix(a):
    n = a.shape[0]
    for b in (B[0, :n], a @ B[0, :n]):
        with pytest.warns(theirs.MatrixRankWarning, match="^Matrix is exactly singular") as caught:
            assert_array_equal(ours.spsolve(a, b), np.full(n, np.nan))
        assert [warning.filename for warning in caught] == [__file__]
    with pytest.raises(RuntimeError, match="Factor is exactly singular"):
        ours.spsolve(a, sp.identity(n))
    with pytest.raises(RuntimeError, match="Factor is exactly singular"):
        ours.factorized(a)


@pytest.mark.parametrize(
    "call,error,cause",
    [
        (lambda: ours.spsolve(A, B.astype(str)), TypeError, "Cannot cast.*for b"),
        (lambda: ours.factorized(A.toarray().astype(object)), TypeError, "Cannot cast.*for A"),
        (lambda: ours.spsolve(A * np.nan, B), coppice.InputError, "finite|NaN"),
        (lambda: ours.spsolve(A, B * np.nan), coppice.InputError, "finite|NaN"),
        (lambda: ours.spsolve(A, 1.0), ValueError, "incompatible size"),
        (lambda: ours.spsolve(B[0], B[0]), ValueError, "two dimensions"),
        (lambda: ours.spsolve(A, B, "best"), ValueError, "permc_spec"),
        (lambda: ours.factorized(A)(B, "X"), ValueError, "trans"),
        (lambda: ours.factorized(A)(A), TypeError, "b is sparse"),
    ],
)
def test_bad_input(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def cases_of_scipy():
    """Not those of UMFPACK's own behaviour or SuperLU's insides, nor one that needs 8 GB."""
    left_out = ("_with_umfpack", "assume_sorted_indices", "gssv", "bug_8278")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of SciPy's marks
            from scipy.sparse.linalg._dsolve.tests import test_linsolve
    except ImportError:
        yield pytest.param(None, None, {}, marks=pytest.mark.skip("SciPy lacks its tests"))
        return
    for group in (test_linsolve.TestFactorized, test_linsolve.TestLinsolve):
        for name, test in vars(group).items():
            if name.startswith("test_") and not any(part in name for part in left_out):
                for arguments in arguments_of(test):
                    yield pytest.param(group, test, arguments, id=name)


def arguments_of(test):
    every = [{}]
    for mark in getattr(test, "pytestmark", []):
        if mark.name == "parametrize":
            name, values = mark.args
            every = [{**others, name: value} for others in every for value in values]
    return every


@pytest.mark.parametrize("group,test,arguments", list(cases_of_scipy()))
def test_of_scipy(group, test, arguments, monkeypatch):
    module = inspect.getmodule(group)
    monkeypatch.setattr(module, "spsolve", ours.spsolve)
    monkeypatch.setattr(module, "factorized", ours.factorized)
    monkeypatch.setattr(module, "use_solver", lambda **_: None)
    instance = group()
    instance.setup_method()
    test(instance, **arguments)
