"""The library's copy of the latest SciPy matrix, which later ones of its pattern only refill."""

import dataclasses

import numpy as np

from ._context import Context
from ._matrix import Matrix, Storage
from ._sparse import Entries, SparseMatrix, entries_of


class KeptMatrix:
    def __init__(self, context: Context, storage: Storage, summed: bool) -> None:
        self._context = context
        self._storage = storage
        self._summed = summed
        self._matrix: Matrix | None = None
        self._pattern: Entries | None = None

    def _fits(self, entries: Entries) -> bool:
        kept = self._pattern
        return (
            kept is not None
            and not entries.on_device
            and (kept.format, kept.shape) == (entries.format, entries.shape)
            and np.array_equal(kept.row_index, entries.row_index)
            and np.array_equal(kept.column_index, entries.column_index)
        )

    def take(self, a: Matrix | SparseMatrix) -> Matrix:
        """Collective, within the session."""
        if isinstance(a, Matrix):
            if a is not self._matrix:
                self.close()
            return a
        with self._context._session.arguments("take a matrix") as terms:
            entries = entries_of(a, "the matrix")
            terms.objects = not self._fits(entries)
        if self._matrix is not None and entries.values is not None and not terms.objects:
            self._matrix.set_values(entries.values[: entries.count])
            return self._matrix
        self.close()
        self._matrix = Matrix(
            entries, storage=self._storage, summed=self._summed, context=self._context
        )
        if not entries.on_device:
            # Copies, since the caller may sort or replace its indices in place.
            rows, columns = entries.row_index.copy(), entries.column_index.copy()
            self._pattern = dataclasses.replace(
                entries, row_index=rows, column_index=columns, values=None
            )
        return self._matrix

    def close(self) -> None:
        matrix, self._matrix, self._pattern = self._matrix, None, None
        if matrix is not None:
            matrix.close()
