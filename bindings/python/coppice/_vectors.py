"""Moving a rank's rows of one or more vectors into and out of the library.

There, vectors have the type of their matrix. So a real matrix gets each complex column as two: the
real parts, and then the imaginary ones.
"""

import math

import numpy as np

from . import _arrays as arrays
from ._arrays import Array, Scalar
from ._library import c
from ._ranks import Terms
from ._session import Handle


def _room_for_parts(array: Array) -> Array:
    rows, *width = arrays.shape_of(array)
    shape = rows, 2 * math.prod(width)
    return arrays.room_for_columns(None, shape, arrays.on_device(array), arrays.REAL)


def _as_columns(array: Array) -> Array:
    """A view with two dimensions, of NumPy or CuPy."""
    view = arrays.namespace(arrays.on_device(array)).asarray(arrays.awaited(array))
    return view if view.ndim == 2 else view[:, None]


class Result:
    """The `array` that a call returns."""

    def __init__(self, array: Array, of_matrix: Scalar) -> None:
        self.array = array
        self._passed = array if arrays.dtype_of(array) == of_matrix else _room_for_parts(array)

    def copy_from(self, vector: Handle, first_row: int) -> Array:
        c.vector_get(vector, arrays.as_dense(self._passed, first_row))
        if self._passed is not self.array:
            columns = _as_columns(self.array)
            columns.real, columns.imag = self._passed[:, ::2], self._passed[:, 1::2]
            if arrays.on_device(columns):
                arrays.namespace(True).cuda.get_current_stream().synchronize()
        return self.array


class Columns:
    """An array of shape (rows,) or (rows, columns) that a collective call takes.

    It becomes complex if the matrix or its `partner` is. `count` is of the library's columns.
    """

    def __init__(
        self, given: Array, role: str, terms: Terms, of_matrix: Scalar, partner: Array = 0
    ) -> None:
        self._dtype = np.result_type(of_matrix, *map(arrays.scalar_for, (given, partner)))
        self._passed = array = arrays.taken(given, self._dtype, role, "F")
        self.shape = arrays.shape_of(array)
        if len(self.shape) not in (1, 2):
            raise ValueError(f"{role} must have one or two dimensions, not the shape {self.shape}")
        if self._dtype != of_matrix:
            self._passed, columns = _room_for_parts(array), _as_columns(array)
            self._passed[:, ::2], self._passed[:, 1::2] = columns.real, columns.imag
        self.count = math.prod(arrays.shape_of(self._passed)[1:])
        self.on_device = arrays.on_device(array)
        self._of_matrix = of_matrix
        self._role = role
        self._terms = terms
        terms.rows = self.shape[0]
        terms.require_same(use_of_complex_values=self._dtype.kind, number_of_vectors=self.count)

    def room_for_result(self, out: Array | None, rows: int) -> Result:
        array = arrays.room_for_columns(out, (rows, *self.shape[1:]), self.on_device, self._dtype)
        return Result(array, self._of_matrix)

    def require_rows(self, rows: int) -> None:
        """Once the ranks have agreed."""
        if self._terms.all_rows != rows:
            share = "" if self._terms.all_rows == self.shape[0] else " on all ranks together"
            raise ValueError(f"{self._role} has {self._terms.all_rows} rows{share}, not {rows}")

    def copy_into(self, vector: Handle) -> Handle:
        c.vector_set(vector, arrays.as_dense(self._passed, self._terms.first_row))
        return vector
