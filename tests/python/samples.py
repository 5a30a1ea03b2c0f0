"""Seeded inputs, and the forms in which users hold them."""

import re
from pathlib import Path

import numpy as np
import scipy.sparse as sp


def random_arcs(seed, rows, count, columns=None, weights=None):
    """CSR without repeats; by default with small whole weights, so that ties are common."""
    draw = np.random.default_rng(seed)
    columns = columns or rows
    places = np.divmod(draw.choice(rows * columns, count, replace=False), columns)
    values = draw.integers(1, 9, count).astype(float) if weights is None else weights(draw, count)
    return sp.csr_array((values, places), shape=(rows, columns))


def positive_definite(seed, n):
    """Whole numbers, which every type holds exactly."""
    off = random_arcs(seed, n, 3 * n)
    off = off + off.T
    return sp.csr_array(sp.diags(1 + off.sum(axis=1) + off.diagonal()) - off)


def unsymmetric(seed, n):
    """Whole numbers. The rows of a dominant diagonal are shuffled, so pivots must be sought."""
    off = random_arcs(seed, n, 4 * n)
    dominant = sp.csr_array(sp.diags(1 + off.sum(axis=1) + off.diagonal()) - off)
    return dominant[np.random.default_rng(seed).permutation(n)]


def convection(side):
    """On a square grid, with upwind differences."""
    line = sp.diags([-1.5, 2, -0.5], [-1, 0, 1], shape=(side, side))
    return sp.csr_array(sp.kronsum(line, line))


def markov_generator(seed, n):
    """Its rows sum to zero, and a ring joins all states: the constants are its null space."""
    rates = sp.csr_array(random_arcs(seed, n, 3 * n) + sp.eye(n, k=1) + sp.eye(n, k=1 - n))
    return sp.csr_array(rates - sp.diags(rates.sum(axis=1)))


def saddle_point(seed, n, constraints, penalty=0.0):
    """[[H, B^T], [B, -penalty I]], where B has full rank."""
    b = sp.eye(constraints, n) * 30 + random_arcs(seed, constraints, 2 * constraints, columns=n)
    c = -penalty * sp.identity(constraints) if penalty else None
    return sp.csr_array(sp.bmat([[positive_definite(seed, n), b.T], [b, c]]))


def free_grids(*sides):
    """The Laplacian of separate square grids, each of which has a null vector."""
    paths = [sp.diags([-1.0, 1.0], [0, 1], shape=(side - 1, side)) for side in sides]
    return sp.csr_array(sp.block_diag([sp.kronsum(d.T @ d, d.T @ d) for d in paths]))


def with_phases(seed, a):
    """Each entry is turned by an angle of its own."""
    a = sp.csr_array(a, dtype=complex, copy=True)
    a.data *= np.exp(2j * np.pi * np.random.default_rng(seed).random(a.nnz))
    return a


def complex_like(seed, a, is_hermitian):
    """Hermitian or complex symmetric, with the magnitudes and the diagonal of a symmetric `a`."""
    upper = with_phases(seed, sp.triu(a, 1))
    return sp.csr_array(
        upper + (upper.conj() if is_hermitian else upper).T + sp.diags(a.diagonal())
    )


def unsorted(a):
    order = np.concatenate([np.arange(*ends)[::-1] for ends in zip(a.indptr, a.indptr[1:])])
    return sp.csr_array((a.data[order], a.indices[order], a.indptr), shape=a.shape)


def with_arrays(a, change):
    a = a.copy()
    a.data, a.indices, a.indptr = change(a.data, a.indices, a.indptr)
    return a


def repeated(a):
    """CSR that has each entry twice, as a quarter and three quarters."""
    values = np.outer(a.data, [0.75, 0.25]).ravel()
    return sp.csr_array((values, a.indices.repeat(2), 2 * a.indptr), shape=a.shape)


def strided(array):
    return np.repeat(array, 2, axis=0)[::2]


FORMS = {
    "csr": lambda a: a.copy(),
    "csr_matrix": sp.csr_matrix,
    "csc": sp.csc_array,
    "coo": sp.coo_array,
    "lil": sp.lil_array,
    "dok": sp.dok_array,
    "bsr": lambda a: sp.bsr_array(a, blocksize=(2, 2)),
    "unsorted": unsorted,
    "repeated_csr": repeated,
    "repeated_coo": lambda a: repeated(a).tocoo(),
    "repeated_float32": lambda a: with_arrays(repeated(a), lambda v, i, p: (v.astype("f"), i, p)),
    "int16": lambda a: a.astype(np.int16),
    "indices_of_32_bits": lambda a: with_arrays(a, lambda v, *i: (v, *(k.astype("i4") for k in i))),
    "indices_of_64_bits": lambda a: with_arrays(a, lambda v, *i: (v, *(k.astype("i8") for k in i))),
    "strided": lambda a: with_arrays(a, lambda *arrays: map(strided, arrays)),
    "dense": lambda a: a.toarray(),
    "dense_by_columns": lambda a: np.asfortranarray(a.toarray().astype(np.float32)),
    "list": lambda a: a.toarray().tolist(),
}


def for_scipy(a):
    """A copy that SciPy may change, with the indices that all its versions take."""
    if not sp.issparse(a):
        return np.array(a, order="C", subok=True)
    a = a.copy()
    if a.dtype == np.float32:
        a = a.astype(float)  # sums repeats, as all but old versions do by themselves
    if a.format in ("csr", "csc", "bsr"):
        a.indices, a.indptr = a.indices.astype(np.int32), a.indptr.astype(np.int32)
    elif a.format == "coo":
        a = sp.coo_array((a.data, (a.row.astype(np.int32), a.col.astype(np.int32))), a.shape)
    return a


def run_from_manual(block, **variables):
    """The variables after that block of Python in the manual has run."""
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[block], variables)  # noqa: S102
    return variables
