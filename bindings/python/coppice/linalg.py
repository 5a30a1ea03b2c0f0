"""`spsolve` and `factorized` of scipy.sparse.linalg, with the same arguments and results.

They take arrays on the host, and always compute in double precision. Programs match some of
SciPy's messages, so ours contain the same words.
"""

import contextlib
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from scipy.sparse.linalg import MatrixRankWarning

from ._arrays import COMPLEX, REAL, Array, Scalar
from ._errors import InputError, NoConvergenceError, SingularError
from ._matrix import Matrix
from ._solver import Solver
from ._sparse import SparseMatrix, checked, require_two_dimensions

__all__ = ["MatrixRankWarning", "factorized", "spsolve"]

_ORDERINGS = ("NATURAL", "MMD_ATA", "MMD_AT_PLUS_A", "COLAMD")
_ADVICE = "coppice.Solver solves a singular system if b is in its range"

# Of a sparse right-hand side, so many columns are dense at a time.
_COLUMNS_AT_ONCE = 64


class _QuietSolver(Solver):
    def _report_if_singular(self) -> None:
        pass


def _factor(a: SparseMatrix) -> Solver:
    """By the cheapest method that serves. A singular matrix raises `SingularError` at once."""
    with Matrix(a) as matrix:
        try:
            solver = _QuietSolver(matrix)
        except InputError as error:
            if error.status != "not_symmetric":  # "auto" refuses a triangular matrix
                raise
            solver = _QuietSolver(matrix, "lu")
    # Not by the null pivots, among which are tiny eigenvalues of matrices that solve reliably.
    if solver._may_be_singular():
        with contextlib.suppress(InputError, NoConvergenceError):
            solver.solve(np.random.default_rng(0).normal(size=a.shape[0]))
    return solver


def _singular_factor(error: SingularError) -> RuntimeError:
    return RuntimeError(f"Factor is exactly singular, or within rounding: {error} ({_ADVICE})")


def _numbers(given: Any, role: str, dtype: Scalar = COMPLEX) -> Any:
    """A sparse matrix as it is, and anything else as an array."""
    array = given if scipy.sparse.issparse(given) else np.asarray(given)
    if not np.can_cast(array.dtype, dtype):
        raise TypeError(f"Cannot cast array data from {array.dtype} to {dtype}, for {role}")
    return array


def _square(given: Any) -> SparseMatrix:
    a = _numbers(given, "A")
    require_two_dimensions(a.shape, "A")
    if a.shape[0] != a.shape[1]:
        raise ValueError(f"can only factor square matrices, and A has the shape {a.shape}")
    return a


def _right_side(given: Any, rows: int, dtype: Scalar = COMPLEX) -> Any:
    b = _numbers(given, "b", dtype)
    if b.ndim > 2:
        raise ValueError(f"object too deep for desired array: b has the shape {b.shape}")
    if b.shape[:1] != (rows,):
        raise ValueError(f"b is of incompatible size: its shape is {b.shape}; A has {rows} rows")
    return b


def _solve_for_sparse(factor: Solver, b: SparseMatrix) -> SparseMatrix:
    blocks = (
        b[:, first : first + _COLUMNS_AT_ONCE].toarray(order="F")
        for first in range(0, max(b.shape[1], 1), _COLUMNS_AT_ONCE)
    )
    return scipy.sparse.hstack([scipy.sparse.csc_array(factor.solve(block)) for block in blocks])


def spsolve(
    A: SparseMatrix,
    b: Array | SparseMatrix,
    permc_spec: str | None = None,
    use_umfpack: bool = True,
) -> Array | SparseMatrix:
    """Solve A x = b. The last two arguments have no effect.

    A b with one column gives a vector. Any other sparse b gives a sparse x.
    A singular A gives a `MatrixRankWarning` and NaN, or `RuntimeError` where x would be sparse.
    """
    if isinstance(permc_spec, str) and permc_spec.upper() not in _ORDERINGS:
        raise ValueError(f"permc_spec is {permc_spec!r}, not one of {', '.join(_ORDERINGS)}")
    a = _square(A)
    b = checked(_right_side(b, a.shape[0]))
    dtype = np.promote_types(np.promote_types(a.dtype, np.float32), b.dtype)
    if b.shape[1:] in ((), (1,)):
        b = (b.toarray() if scipy.sparse.issparse(b) else b).ravel()
    try:
        if not scipy.sparse.issparse(b):
            return _factor(a).solve(b).astype(dtype, copy=False)
        is_compressed = getattr(a, "format", None) in ("csr", "csc")
        kind = type(a) if is_compressed else scipy.sparse.csc_array
        return kind(_solve_for_sparse(_factor(a), b.tocsc()), dtype=dtype)
    except SingularError as error:
        if scipy.sparse.issparse(b):
            raise _singular_factor(error) from None
        message = f"Matrix is exactly singular, or within rounding: {error} ({_ADVICE})"
    warnings.warn(message, MatrixRankWarning, stacklevel=2)
    return np.full(b.shape, np.nan, dtype)


def factorized(A: SparseMatrix) -> Callable[..., NDArray[Any]]:
    """Factor A, and return `solve(rhs, trans="N")`; "T" solves with A.T, and "H" with A.conj().T.

    A singular A raises `RuntimeError`. `rhs` may be complex only if A is.
    """
    a = _square(A)
    rows, least_dtype = a.shape[0], np.promote_types(a.dtype, np.float32)
    try:
        factor = _factor(a)
    except SingularError as error:
        raise _singular_factor(error) from None

    def solve(rhs: Array, trans: str = "N") -> NDArray[Any]:
        if trans not in tuple("NTHnth"):
            raise ValueError(f"trans must be N, T, or H, not {trans!r}")
        b = _right_side(rhs, rows, np.promote_types(least_dtype, REAL))
        try:
            x: NDArray[Any] = factor.solve(b, transposed=trans in "Tt", adjoint=trans in "Hh")
        except SingularError as error:
            raise _singular_factor(error) from None
        return x.astype(np.promote_types(least_dtype, b.dtype), copy=False)

    return solve
