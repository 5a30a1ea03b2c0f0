"""Moving a rank's rows of one or more vectors into and out of the library."""

import numpy as np

from . import _arrays as arrays
from ._arrays import Array
from ._library import c
from ._ranks import Terms
from ._session import Handle


class Columns:
    """An array of shape (rows,) or (rows, columns) that a collective call takes."""

    def __init__(self, given: Array, role: str, terms: Terms) -> None:
        self.array = arrays.taken(given, np.float64, role, "F")
        self.shape = arrays.shape_of(self.array)
        if len(self.shape) not in (1, 2):
            raise ValueError(f"{role} must have one or two dimensions, not the shape {self.shape}")
        self.count = self.shape[1] if len(self.shape) == 2 else 1
        self.on_device = arrays.on_device(self.array)
        self._role = role
        self._terms = terms
        terms.rows = self.shape[0]
        terms.require_same(number_of_vectors=self.count)

    def require_rows(self, rows: int) -> None:
        """Once the ranks have agreed."""
        if self._terms.all_rows != rows:
            share = "" if self._terms.all_rows == self.shape[0] else " on all ranks together"
            raise ValueError(f"{self._role} has {self._terms.all_rows} rows{share}, not {rows}")

    def copy_into(self, vector: Handle) -> Handle:
        c.vector_set(vector, arrays.as_dense(self.array, self._terms.first_row))
        return vector


def copy_out(vector: Handle, array: Array, first_row: int) -> Array:
    c.vector_get(vector, arrays.as_dense(array, first_row))
    return array
