"""The direct solver for square systems: Cholesky, LDL^T and LU."""

import cmath
import ctypes
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array
from ._context import Context
from ._errors import CoppiceError, NotPositiveDefiniteError
from ._kept_matrix import KeptMatrix
from ._library import c
from ._matrix import Matrix, context_of
from ._resource import Resource
from ._sparse import SparseMatrix, take_triplets
from ._vectors import Columns, Result

Method: TypeAlias = Literal["auto", "cholesky", "ldlt", "lu"]
Precision: TypeAlias = Literal["auto", "double", "mixed"]
Ordering: TypeAlias = Literal["auto", "dissection", "metis", "amd", "natural"] | ArrayLike


@dataclass(frozen=True)
class SolverInfo:
    """Of the analysis and the factor; `backward_error` and `refinements` of the latest solve."""

    n: int
    ordering: str
    factor_entries: int
    factor_flops: float
    factor_bytes: int
    peak_bytes: int
    backward_error: float
    refinements: int
    method: str
    perturbed_pivots: int
    analyses: int
    precision: str


CholeskyInfo = SolverInfo


class Inertia(NamedTuple):
    """How many eigenvalues have each sign."""

    positive: int
    negative: int
    zero: int


@dataclass(frozen=True)
class Pivots:
    """`min_ratio` is the smallest pivot over its entry of A's diagonal, in `min_column`."""

    log_determinant: float
    min_ratio: float
    min_column: int
    nearly_singular: bool


class Solver(Resource):
    """Analyse a square matrix and, unless `factor` is false, factor it.

    The method "auto" takes Cholesky where that works, LDL^T for other symmetric or Hermitian
    matrices, and else LU. It refuses a triangular matrix as half of a symmetric one; "lu" does not.
    `ordering` is a method, or the rows in the order of their elimination. `allows_singular` is for
    inverse iteration: with it, `solve` never raises `SingularError`. With `projects`, a singular
    system gives the shortest x that solves for the part of b in the range. `is_quasi_definite`
    promises [[H, B.T], [B, -C]] with H and C positive definite, which needs no pivoting. With
    many `expected_factorisations`, the analysis searches longer for an order with fewer flops.
    The `precision` "mixed" tries a float factor, and still gives x to the accuracy of double.
    """

    def __init__(
        self,
        a: Matrix | SparseMatrix,
        method: Method = "auto",
        *,
        ordering: Ordering = "auto",
        max_refinements: int | None = None,
        allows_singular: bool = False,
        projects: bool = False,
        is_quasi_definite: bool = False,
        precision: Precision = "auto",
        expected_factorisations: int = 1,
        factor: bool = True,
        context: Context | None = None,
    ) -> None:
        context = context_of(a, context)
        self._kept = KeptMatrix(context, a)
        with context._session as session:
            matrix = self._kept.take(a)
            with session.arguments("analyse") as terms:
                matrix._require_open(context)
                terms.require_same(
                    matrix=matrix._serial, factor=bool(factor), projection=bool(projects)
                )
                options = abi.SolverOptions(
                    max_refinements=abi.count_or_none(max_refinements, "max_refinements"),
                    allows_singular=bool(allows_singular),
                    method=abi.choose(abi.Method, method, "method"),
                    is_quasi_definite=bool(is_quasi_definite),
                    projects=bool(projects),
                    precision=abi.choose(abi.Precision, precision, "precision"),
                    expected_factorisations=expected_factorisations,
                )
                if isinstance(ordering, str):
                    options.ordering = abi.choose(abi.Ordering, ordering, "ordering")
                else:
                    order = arrays.host_list(ordering, np.int64, "ordering")
                    if len(order) != matrix.shape[0]:
                        raise ValueError(f"ordering has {len(order)} rows, not {matrix.shape[0]}")
                    options.ordering, options.permutation_bits = abi.Ordering.GIVEN, 64
                    options.permutation = arrays.address(order)
            super().__init__(context, "solver")
            c.solver_analyse(matrix._handle, options, self._handle)
            self.shape = matrix.shape
            self.dtype = matrix.dtype
            self.local_rows = matrix.local_rows
            self._on_device = matrix._on_device
            self._projects = bool(projects)
            if factor:
                self.factor(matrix)

    def factor(self, a: Matrix | SparseMatrix) -> None:
        """Factor a matrix with the analysed storage, and its pattern or a part of that.

        It may be complex only if the analysed matrix was.
        """
        with self._session:
            matrix = self._kept.take(a)
            with self._arguments("factor") as terms:
                matrix._require_open(self.context)
                terms.require_same(matrix=matrix._serial)
            try:
                c.solver_factor(self._handle, matrix._handle)
            except NotPositiveDefiniteError as error:
                error.column = self._read_info().failed_column
                raise
            if not self._projects:
                self._report_if_singular()

    def _may_be_singular(self) -> bool:
        info = self._read_info()
        if info.precision == abi.Precision.MIXED:  # a float factor is of a regular matrix
            return False
        return bool(info.method == abi.Method.CHOLESKY or info.perturbed_pivots > 0)

    def _report_if_singular(self) -> None:
        """The library warns when asked for the pivots, which costs LDL^T and LU a few solves."""
        if self._may_be_singular():
            try:
                c.solver_get_pivots(self._handle, abi.Pivots())
            except CoppiceError as error:
                # The inertia is then in doubt, but each solve still judges its own x.
                if error.status not in ("no_convergence", "limit_exceeded"):
                    raise

    def solve(
        self, b: Array, *, out: Array | None = None, transposed: bool = False, adjoint: bool = False
    ) -> Array:
        """Solve A x = b, for a vector or for each column of a dense matrix.

        `transposed` solves with A.T, and `adjoint` with A.conj().T. `out` may be `b`.
        """
        with self._session:
            with self._arguments("solve") as terms:
                if transposed and adjoint:
                    raise ValueError("pass either transposed or adjoint, not both")
                given = Columns(b, "b", terms, self.dtype)
                x = given.room_for_result(out, given.shape[0])
                terms.require_same(transposition=(bool(transposed), bool(adjoint)))
            given.require_rows(self.shape[0])
            if given.count == 0:
                return x.array
            right_side = given.copy_into(self._vector("b", self.shape[0], given.count, self.dtype))
            solution = self._vector("x", self.shape[0], given.count, self.dtype)
            solve = c.solver_solve_transposed if transposed else c.solver_solve
            (c.solver_solve_adjoint if adjoint else solve)(self._handle, right_side, solution)
            return x.copy_from(solution, terms.first_row)

    def close(self) -> None:
        super().close()
        self._kept.close()

    def _read_info(self) -> abi.SolverInfo:
        info = abi.SolverInfo()
        with self._session:
            self._require_open(self.context)
            c.solver_get_info(self._handle, info)
        return info

    @property
    def info(self) -> SolverInfo:
        info = self._read_info()
        return info.copy_as(
            SolverInfo,
            ordering=abi.Ordering(info.ordering).name.lower(),
            method=abi.Method(info.method).name.lower(),
            precision=abi.Precision(info.precision).name.lower(),
        )

    def _read_inertia(self) -> abi.Inertia:
        inertia = abi.Inertia()
        with self._session:
            self._begin("get the inertia")
            c.solver_get_inertia(self._handle, inertia)
        return inertia

    @property
    def inertia(self) -> Inertia:
        """Of a real symmetric or Hermitian matrix. With several ranks, all must read it."""
        inertia = self._read_inertia()
        if inertia.positive < 0:
            raise ValueError(
                "there is no inertia: the matrix is neither real symmetric nor Hermitian, or was "
                "factored by LU; slogdet() and null_space() serve any matrix"
            )
        return Inertia(inertia.positive, inertia.negative, inertia.zero)

    def slogdet(self) -> tuple[Any, float]:
        """The sign of det A and ln |det A|, as in NumPy: 0 and -inf if A is singular.

        The sign is a float, or for a complex A a complex number of magnitude 1.
        """
        inertia = self._read_inertia()
        if self.dtype == arrays.REAL:
            return float(inertia.determinant_sign), inertia.log_determinant
        if inertia.positive >= 0 or inertia.zero > 0:
            return complex(inertia.determinant_sign), inertia.log_determinant
        return cmath.rect(1, inertia.determinant_argument), inertia.log_determinant

    def null_space(self) -> Array:
        """The `local_rows` of an orthonormal basis, with a column for each null pivot."""
        with self._session:
            count = self._read_inertia().zero
            with self._arguments("get the null space"):
                shape = len(self.local_rows), count
                rows = arrays.room_for_columns(None, shape, self._on_device, self.dtype)
            if count == 0:
                return rows
            basis = self._vector("x", self.shape[0], count, self.dtype)
            c.solver_get_null_space(self._handle, basis)
            return Result(rows, self.dtype).copy_from(basis, self.local_rows.start)

    @property
    def permutation(self) -> NDArray[np.int64]:
        """p, for which L L^H = A[p][:, p]; for LU, the order of the columns.

        Given back as `ordering`, it saves finding one.
        """
        order = np.empty(self.shape[0], np.int64)
        with self._session:
            self._require_open(self.context)
            c.solver_get_permutation(self._handle, arrays.address(order))
        return order

    def pivots(self) -> Pivots:
        pivots = abi.Pivots()
        with self._session:
            self._begin("get the pivots")
            c.solver_get_pivots(self._handle, pivots)
        return pivots.copy_as(Pivots, nearly_singular=bool(pivots.nearly_singular))

    def lower(self) -> SparseMatrix:
        """Cholesky's L as a SciPy CSC array. With several ranks, L is the sum of what they get."""
        exported = ctypes.POINTER(abi.Sparse)()
        with self._session:
            self._begin("export the factor")
            c.cholesky_export(self._handle, exported)
        return take_triplets(exported).tocsc()


class Cholesky(Solver):
    """A `Solver` with the method "cholesky", which refuses a matrix with a negative eigenvalue."""

    def __init__(
        self,
        a: Matrix | SparseMatrix,
        *,
        ordering: Ordering = "auto",
        max_refinements: int | None = None,
        allows_singular: bool = False,
        projects: bool = False,
        precision: Precision = "double",
        expected_factorisations: int = 1,
        factor: bool = True,
        context: Context | None = None,
    ) -> None:
        super().__init__(
            a,
            "cholesky",
            ordering=ordering,
            max_refinements=max_refinements,
            allows_singular=allows_singular,
            projects=projects,
            precision=precision,
            expected_factorisations=expected_factorisations,
            factor=factor,
            context=context,
        )


def solve(
    a: Matrix | SparseMatrix, b: Array, *, method: Method = "auto", context: Context | None = None
) -> Array:
    """Solve A x = b once. A triangular A needs the method "lu"."""
    with Solver(a, method, context=context) as solver:
        return solver.solve(b)
