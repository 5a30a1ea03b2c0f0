"""Sparse matrices in the library, and their products."""

import contextlib
from collections.abc import Iterator
from typing import Literal, TypeAlias

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array
from ._context import Context, context_for
from ._library import c
from ._resource import Resource
from ._sparse import SparseMatrix, entries_of
from ._vectors import Columns

Storage: TypeAlias = Literal["general", "lower", "upper", "either_triangle"]


class Matrix(Resource):
    """The library's copy of a sparse or dense matrix. Repeated entries are summed.

    With a `storage` other than "general", an entry stands for its mirror image too, which
    `is_hermitian` conjugates. Each rank passes the next block of rows; or with `summed`, a matrix
    of the whole shape, and all are added. `local_rows` are the rows of a product that this rank
    gets. `dtype` is complex128 if `a` is complex, and else float64.
    """

    __array_ufunc__ = None  # or NumPy would take `array @ matrix` for a product with a scalar

    def __init__(
        self,
        a: SparseMatrix,
        *,
        storage: Storage = "general",
        is_hermitian: bool = False,
        summed: bool = False,
        context: Context | None = None,
    ) -> None:
        context = context_for(context)
        with context._session as session:
            with session.arguments("make a matrix") as terms:
                stored = abi.choose(abi.Storage, storage, "storage")
                entries = entries_of(a, "the matrix")
                entries.offer(terms, bool(summed))
                terms.require_same(conjugation=bool(is_hermitian))
            super().__init__(context, "matrix")
            described = entries.describe(terms, bool(summed), stored)
            described.is_hermitian = bool(is_hermitian)
            c.matrix_create(session.handle, described, self._handle)
            held = abi.MatrixInfo(first_row=terms.first_row, rows=terms.rows)
            if summed:
                c.matrix_get_info(self._handle, held)
            self.nnz: int = c.matrix_entries(self._handle)
        self.shape: tuple[int, int] = described.rows, described.columns
        self.local_rows = range(held.first_row, held.first_row + held.rows)
        self.dtype = arrays.dtype_of(entries.values)
        self.storage = storage
        self.is_hermitian = is_hermitian
        self.summed = summed
        self._on_device = entries.on_device

    def set_values(self, values: Array) -> None:
        """Replace the values, in the order of the `data` of this rank's CSR, CSC or COO matrix."""
        with self._session:
            with self._arguments("set values"):
                values = arrays.taken(values, self.dtype, "values")
                shape = arrays.shape_of(values)
                if len(shape) != 1:
                    raise ValueError(f"values must have one dimension, not the shape {shape}")
                place = arrays.place_of(values)
            described = abi.Sparse(entries=shape[0], values=arrays.address(values), **place)
            described.scalar = arrays.scalar_of(values)
            c.matrix_set_values(self._handle, described)

    def dot(self, x: Array, *, out: Array | None = None) -> Array:
        """The product with a vector, or with each column of a dense matrix."""
        with self._session:
            with self._arguments("multiply") as terms:
                given = Columns(x, "x", terms, self.dtype)
                y = given.room_for_result(out, len(self.local_rows))
            given.require_rows(self.shape[1])
            if given.count == 0:
                return y.array
            factor = given.copy_into(self._vector("x", self.shape[1], given.count, self.dtype))
            product = self._vector("y", self.shape[0], given.count, self.dtype)
            c.multiply(1, self._handle, factor, 0, product)
            return y.copy_from(product, self.local_rows.start)

    def __matmul__(self, x: Array) -> Array:
        return self.dot(x)

    # With `shape` and `dtype`, this makes it an operator for scipy.sparse.linalg.
    matvec = __matmul__


def context_of(a: Matrix | SparseMatrix, context: Context | None) -> Context:
    return a.context if context is None and isinstance(a, Matrix) else context_for(context)


@contextlib.contextmanager
def as_matrix(a: Matrix | SparseMatrix, context: Context) -> Iterator[Matrix]:
    """The Matrix itself, or one that lasts for the block."""
    if isinstance(a, Matrix):
        yield a
    else:
        with Matrix(a, context=context) as matrix:
            yield matrix
