"""The library's copy of the latest SciPy matrix, which later ones of its pattern only refill."""

import dataclasses
from typing import Any

import numpy as np

from ._arrays import Scalar
from ._context import Context
from ._matrix import Matrix
from ._sparse import Entries, SparseMatrix, entries_of


class KeptMatrix:
    """Later matrices are taken to have the storage and the type of the first."""

    def __init__(self, context: Context, first: Matrix | SparseMatrix) -> None:
        names = ("storage", "is_hermitian", "summed") if isinstance(first, Matrix) else ()
        self._form: dict[str, Any] = {name: getattr(first, name) for name in names}
        self._dtype: Scalar | None = first.dtype if isinstance(first, Matrix) else None
        self._context = context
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
            entries = entries_of(a, "the matrix", self._dtype)
            terms.objects = not self._fits(entries)
        if self._matrix is not None and entries.values is not None and not terms.objects:
            self._matrix.set_values(entries.values[: entries.count])
            return self._matrix
        self.close()
        self._matrix = Matrix(entries, **self._form, context=self._context)
        self._dtype = self._matrix.dtype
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
