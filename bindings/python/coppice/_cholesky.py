"""Sparse Cholesky, P A P^T = L L^T."""

import ctypes
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array
from ._context import Context
from ._errors import NotPositiveDefiniteError
from ._kept_matrix import KeptMatrix
from ._library import c
from ._matrix import Matrix, Storage, context_of
from ._resource import Resource
from ._sparse import SparseMatrix
from ._vectors import Columns, copy_out


@dataclass(frozen=True)
class CholeskyInfo:
    """Of the analysis; the last two are of the latest solve."""

    n: int
    ordering: str
    factor_entries: int
    factor_flops: float
    factor_bytes: int
    peak_bytes: int
    backward_error: float
    refinements: int


@dataclass(frozen=True)
class Pivots:
    """`min_ratio` is the smallest pivot over its entry of A's diagonal, in `min_column`."""

    log_determinant: float
    min_ratio: float
    min_column: int
    nearly_singular: bool


class Cholesky(Resource):
    """Analyse a symmetric positive definite matrix and, unless `factor` is false, factor it.

    `ordering` is a method, or the rows in the order of their elimination. `allows_singular` is for
    inverse iteration: with it, `solve` never raises `SingularError`.
    """

    def __init__(
        self,
        a: Matrix | SparseMatrix,
        *,
        ordering: Literal["auto", "dissection", "metis", "amd", "natural"] | ArrayLike = "auto",
        max_refinements: int | None = None,
        allows_singular: bool = False,
        factor: bool = True,
        context: Context | None = None,
    ) -> None:
        context = context_of(a, context)
        form: tuple[Storage, bool]
        form = (a.storage, a.summed) if isinstance(a, Matrix) else ("general", False)
        self._kept = KeptMatrix(context, *form)
        with context._session as session:
            matrix = self._kept.take(a)
            with session.arguments("analyse") as terms:
                matrix._require_open(context)
                terms.require_same(matrix=matrix._serial, factor=bool(factor))
                options = abi.CholeskyOptions(
                    max_refinements=abi.count_or_none(max_refinements, "max_refinements"),
                    allows_singular=bool(allows_singular),
                )
                if isinstance(ordering, str):
                    options.ordering = abi.choose(abi.Ordering, ordering, "ordering")
                else:
                    order = arrays.host_list(ordering, np.int64, "ordering")
                    if len(order) != matrix.shape[0]:
                        raise ValueError(f"ordering has {len(order)} rows, not {matrix.shape[0]}")
                    options.ordering, options.permutation_bits = abi.Ordering.GIVEN, 64
                    options.permutation = arrays.address(order)
            super().__init__(context, "cholesky")
            c.cholesky_analyse(matrix._handle, options, self._handle)
            self.shape = matrix.shape
            if factor:
                self.factor(matrix)

    def factor(self, a: Matrix | SparseMatrix) -> None:
        """Factor a matrix with the analysed storage, and its pattern or a part of that."""
        with self._session:
            matrix = self._kept.take(a)
            with self._arguments("factor") as terms:
                matrix._require_open(self.context)
                terms.require_same(matrix=matrix._serial)
            try:
                c.cholesky_factor(self._handle, matrix._handle)
            except NotPositiveDefiniteError as error:
                error.column = self._read_info().failed_column
                raise
            c.cholesky_get_pivots(self._handle, abi.Pivots())

    def solve(self, b: Array, *, out: Array | None = None) -> Array:
        """Solve A x = b for a vector, or for each column of a dense matrix. `out` may be `b`."""
        with self._session:
            with self._arguments("solve") as terms:
                given = Columns(b, "b", terms)
                x = arrays.room_for_columns(out, given.shape, given.on_device)
            given.require_rows(self.shape[0])
            if given.count == 0:
                return x
            right_side = given.copy_into(self._vector("b", self.shape[0], given.count))
            solution = self._vector("x", self.shape[0], given.count)
            c.cholesky_solve(self._handle, right_side, solution)
            return copy_out(solution, x, terms.first_row)

    def close(self) -> None:
        super().close()
        self._kept.close()

    def _read_info(self) -> abi.CholeskyInfo:
        info = abi.CholeskyInfo()
        with self._session:
            self._require_open(self.context)
            c.cholesky_get_info(self._handle, info)
        return info

    @property
    def info(self) -> CholeskyInfo:
        info = self._read_info()
        return info.copy_as(CholeskyInfo, ordering=abi.Ordering(info.ordering).name.lower())

    @property
    def permutation(self) -> NDArray[np.int64]:
        """p, for which L L^T = A[p][:, p]. Given back as `ordering`, it saves finding one."""
        order = np.empty(self.shape[0], np.int64)
        with self._session:
            self._require_open(self.context)
            c.cholesky_get_permutation(self._handle, arrays.address(order))
        return order

    def pivots(self) -> Pivots:
        pivots = abi.Pivots()
        with self._session:
            self._begin("get the pivots")
            c.cholesky_get_pivots(self._handle, pivots)
        return pivots.copy_as(Pivots, nearly_singular=bool(pivots.nearly_singular))

    def lower(self) -> SparseMatrix:
        """L as a SciPy CSC array. With several ranks, L is the sum of what they get."""
        exported = ctypes.POINTER(abi.Sparse)()
        with self._session:
            self._begin("export the factor")
            c.cholesky_export(self._handle, exported)
        try:
            entries = exported.contents
            rows = arrays.copy_from(entries.row_index, entries.entries, np.int32)
            columns = arrays.copy_from(entries.column_index, entries.entries, np.int32)
            values = arrays.copy_from(entries.values, entries.entries, np.float64)
        finally:
            c.sparse_free(exported)
        return scipy.sparse.csc_array((values, (rows, columns)), shape=self.shape)


def solve(a: Matrix | SparseMatrix, b: Array, *, context: Context | None = None) -> Array:
    """Solve A x = b once, for a symmetric positive definite A."""
    with Cholesky(a, context=context) as cholesky:
        return cholesky.solve(b)
