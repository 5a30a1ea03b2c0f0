"""Matrices from files."""

import ctypes
import os
from collections.abc import Sequence

import numpy as np
import scipy.sparse

from . import _abi as abi
from ._errors import warn
from ._library import c, c_string
from ._sparse import SparseMatrix, take_triplets
from ._tables import table_options


def read_matrix(
    path: str | os.PathLike[str],
    *,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    skip: int = 0,
) -> SparseMatrix:
    """A SciPy COO array, real or complex as the file is, with both triangles of a symmetric one.

    The keywords are the command's options for tables, so `columns` count from 1.
    """
    options = table_options(columns, header, separator, decimal, skip)
    read, info = ctypes.POINTER(abi.Sparse)(), abi.FileInfo()
    c.read_any_matrix(c_string(path, "the path"), options, read, info)
    is_half, is_hermitian = read.contents.storage != abi.Storage.GENERAL, read.contents.is_hermitian
    a = take_triplets(read)
    if info.unused:
        warn(f"{os.fspath(path)}: passed over {info.unused.decode(errors='replace')}")
    if not is_half:
        return a
    below = scipy.sparse.tril(a, -1)
    values = np.r_[a.data, below.data.conj() if is_hermitian else below.data]
    places = np.r_[a.row, below.col], np.r_[a.col, below.row]
    return scipy.sparse.coo_array((values, places), shape=a.shape)
