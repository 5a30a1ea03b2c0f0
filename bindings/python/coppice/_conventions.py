"""How scipy.sparse.csgraph reads a matrix as a graph."""

import numpy as np
import scipy.sparse

from . import _arrays as arrays
from ._errors import warn
from ._sparse import SparseMatrix, checked, is_sparse, require_two_dimensions

_NEGLIGIBLE = 1e-8


def _from_dense(given: arrays.Array) -> SparseMatrix:
    if arrays.on_device(given):
        raise TypeError("a graph on the device must be a sparse matrix")
    dense = arrays.taken(np.ma.getdata(given), np.float64, "csgraph")
    require_two_dimensions(dense.shape, "csgraph")
    if np.ma.isMaskedArray(given):
        is_arc = ~np.ma.getmaskarray(given)
    else:
        is_arc = np.isfinite(dense) & (np.abs(dense) > _NEGLIGIBLE)
        if (np.isfinite(dense) & ~is_arc & (dense != 0)).any():
            warn("as in SciPy, dense weights up to 1e-8 are no arcs; a sparse matrix keeps them")
    offsets = np.concatenate([[0], is_arc.sum(axis=1).cumsum()])
    return scipy.sparse.csr_array((dense[is_arc], is_arc.nonzero()[1], offsets), dense.shape)


def pattern_of(csgraph: SparseMatrix) -> SparseMatrix:
    """A sparse matrix with the arcs, for algorithms that read no weights."""
    return csgraph if is_sparse(csgraph) else _from_dense(csgraph)


def weighted_csr(csgraph: SparseMatrix) -> SparseMatrix:
    """CSR in float64. The conversions are SciPy's own, since they decide which repeats add up."""
    a = pattern_of(csgraph)
    require_two_dimensions(a.shape, "csgraph")
    if a.dtype.kind not in "biuf":
        raise TypeError(f"csgraph must hold real numbers, not {a.dtype}")
    if a.dtype == np.float64:
        return a if a.format == "csr" else checked(a).tocsr()
    # Without the copy, astype would sum the repeats in the caller's arrays.
    return checked(a).tocsr(copy=True).astype(np.float64)


def lengths_of(csgraph: SparseMatrix) -> SparseMatrix:
    """The same without arcs of infinite length, which no path takes."""
    a = weighted_csr(csgraph)
    if not (a.data == np.inf).any():
        return a
    a = checked(a)
    xp = arrays.namespace(arrays.on_device(a.data))
    is_kept = a.data != np.inf
    before = xp.concatenate([xp.zeros(1, a.indptr.dtype), is_kept.cumsum(dtype=a.indptr.dtype)])
    return type(a)((a.data[is_kept], a.indices[is_kept], before[a.indptr]), shape=a.shape)
