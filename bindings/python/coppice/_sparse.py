"""SciPy's and CuPy's sparse matrices, described to the library where they lie."""

import dataclasses
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array, Scalar
from ._library import c
from ._ranks import Terms

# A sparse array or matrix of SciPy or CuPy. As input, a dense array too.
SparseMatrix: TypeAlias = Any

_FORMATS = {"csr": abi.Format.CSR, "csc": abi.Format.CSC, "coo": abi.Format.TRIPLETS}


def is_sparse(a: object) -> bool:
    return hasattr(a, "tocsr") and hasattr(a, "format")


def require_two_dimensions(shape: tuple[int, ...], role: str) -> None:
    if len(shape) != 2:
        raise ValueError(f"{role} must have two dimensions, not the shape {shape}")


def checked(a: SparseMatrix) -> SparseMatrix:
    """A view of `a` that is safe to convert: SciPy's routines trust the indices."""
    if not scipy.sparse.issparse(a):
        return a
    if a.format == "coo":
        return type(a)((a.data, (a.row, a.col)[-a.ndim :]), shape=a.shape)
    if a.format in ("csr", "csc", "bsr"):
        a = type(a)((a.data, a.indices, a.indptr), shape=a.shape)
        a.check_format(full_check=True)
    return a


@dataclasses.dataclass
class Entries:
    """One rank's entries. It keeps alive the arrays that its description points to."""

    format: abi.Format
    shape: tuple[int, int]
    count: int
    row_index: Array
    column_index: Array
    values: Array | None

    @property
    def on_device(self) -> bool:
        return arrays.on_device(self.row_index)

    def offer(self, terms: Terms, summed: bool) -> None:
        arrays.place_of(self.row_index, self.column_index, self.values)
        terms.require_same(columns=self.shape[1], summed=summed, rows=summed and self.shape[0])
        terms.require_same(use_of_complex_values=arrays.scalar_of(self.values))
        terms.rows = self.shape[0]

    def describe(self, terms: Terms, summed: bool, storage: int) -> abi.Sparse:
        """Without `summed`, the ranks' rows follow each other."""
        first = 0 if summed else terms.first_row
        if first > 0 and self.format != abi.Format.CSR:
            self.row_index = self.row_index + first
        is_csr = self.format == abi.Format.CSR
        return abi.Sparse(
            format=self.format,
            storage=storage,
            rows=self.shape[0] if summed else terms.all_rows,
            columns=self.shape[1],
            entries=self.count,
            first=first if is_csr else 0,
            count=self.shape[0] if is_csr else 0,
            row_index=arrays.address(self.row_index),
            column_index=arrays.address(self.column_index),
            values=arrays.address(self.values),
            scalar=arrays.scalar_of(self.values),
            index_bits=8 * arrays.dtype_of(self.row_index).itemsize,
            **arrays.place_of(self.row_index, self.column_index, self.values),
        )


def _values(given: Array, role: str, dtype: Scalar | None) -> Array:
    return arrays.taken(given, arrays.scalar_for(given) if dtype is None else dtype, role)


def _from_dense(a: Array, role: str, dtype: Scalar | None) -> Entries:
    dense = _values(a, role, dtype)
    require_two_dimensions(arrays.shape_of(dense), role)
    dense = arrays.namespace(arrays.on_device(dense)).asarray(arrays.awaited(dense))
    rows, columns = (arrays.taken(index, np.int64, role) for index in dense.nonzero())
    return Entries(abi.Format.TRIPLETS, dense.shape, len(rows), rows, columns, dense[rows, columns])


def _require_length(array: Array, length: int, role: str) -> None:
    shape = arrays.shape_of(array)
    if len(shape) != 1 or not 0 <= length <= shape[0]:
        raise ValueError(f"{role} have the shape {shape}, but {length} are needed")


def entries_of(
    a: SparseMatrix, role: str, dtype: Scalar | None = None, with_values: bool = True
) -> Entries:
    """Checks the arrays' lengths; the library checks what they hold.

    Without a `dtype`, the values are complex if those of `a` are.
    """
    if isinstance(a, Entries):
        return dataclasses.replace(a)
    if not is_sparse(a):
        entries = _from_dense(a, role, dtype)
        entries.values = entries.values if with_values else None
        return entries
    require_two_dimensions(a.shape, role)
    if a.format not in _FORMATS:
        a = checked(a).tocsr()
    indices = [a.row, a.col] if a.format == "coo" else [a.indptr, a.indices]
    is_narrow = all(arrays.dtype_of(index) == np.int32 for index in indices)
    index_type = np.int32 if is_narrow else np.int64
    major, minor = (arrays.taken(index, index_type, f"{role}'s indices") for index in indices)
    if a.format == "coo":
        count = int(a.nnz)
        _require_length(major, count, f"{role}'s rows")
    else:
        _require_length(major, a.shape[a.format == "csc"] + 1, f"{role}'s offsets")
        count = int(a.nnz)
    _require_length(minor, count, f"{role}'s indices")
    values = _values(a.data, role, dtype) if with_values else None
    if values is not None:
        _require_length(values, count, f"{role}'s values")
    rows, columns = (minor, major) if a.format == "csc" else (major, minor)
    return Entries(_FORMATS[a.format], a.shape, count, rows, columns, values)


def take_triplets(made: Any) -> SparseMatrix:
    """A COO copy of the 32-bit triplets that the library made, which are then freed."""
    try:
        theirs = made.contents
        dtype = arrays.COMPLEX if theirs.scalar == abi.Scalar.COMPLEX else arrays.REAL
        values = arrays.copy_from(theirs.values, theirs.entries, dtype)
        places = tuple(
            arrays.copy_from(index, theirs.entries, np.int32) - theirs.index_base
            for index in (theirs.row_index, theirs.column_index)
        )
        return scipy.sparse.coo_array((values, places), shape=(theirs.rows, theirs.columns))
    finally:
        c.sparse_free(made)
