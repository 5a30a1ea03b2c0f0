"""Arrays reach the library where they lie. The device arrays here are descriptions alone."""

import types

import coppice
import numpy as np
import pytest
from coppice import _abi, _arrays, _ranks, _sparse
from samples import FORMS, positive_definite

A = positive_definite(1, 20)


def described_as_device(array, **changes):
    interface = array.__array_interface__ | {"version": 3} | changes
    return types.SimpleNamespace(__cuda_array_interface__=interface, owner=array)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "indices_of_32_bits", "indices_of_64_bits"])
def test_a_matrix_is_not_copied(form):
    a = FORMS[form](A)
    indices = (a.row, a.col) if form == "coo" else (a.indptr, a.indices)
    described = _sparse.entries_of(a, "a").describe(_ranks.Terms(""), True, 0)
    assert {described.row_index, described.column_index} == {i.ctypes.data for i in indices}
    assert described.values == a.data.ctypes.data


def test_a_vector_is_copied_only_for_its_layout():
    columns = np.zeros((4, 3), order="F")
    unaligned = np.zeros(33, np.uint8)[1:].view(np.float64)
    for array in (columns, columns[:, 1], np.zeros((4, 1))):
        assert _arrays.taken(array, np.float64, "b", "F") is array
    for array in (columns.T, columns[1], unaligned):
        assert not np.shares_memory(_arrays.taken(array, np.float64, "b", "F"), array)


def test_a_device_array_is_described_with_its_stream():
    host = np.zeros((4, 3), order="F")
    device = described_as_device(host, stream=77)
    dense = _arrays.as_dense(_arrays.taken(device, np.float64, "b", "F"))
    assert (dense.values, dense.rows, dense.columns) == (host.ctypes.data, 4, 3)
    assert (dense.memory, dense.stream) == (_abi.Memory.DEVICE, 77)
    with pytest.raises(ValueError, match="on the host"):
        _arrays.place_of(device, host)
    mixed = _arrays.place_of(device, described_as_device(host, stream=1))
    assert mixed["stream"] == _abi.ANY_STREAM
    for unfit in (host.copy(order="C"), np.zeros((8, 3), order="F")[::2], host.astype("f")):
        with pytest.raises(ValueError, match="Fortran order"):
            _arrays.room_for_columns(described_as_device(unfit), (4, 3), True, _arrays.REAL)


def test_a_conjugation_that_is_only_a_flag():
    resolved, flagged = (described_as_device(np.full(3, value)) for value in (-1j, 1j))
    flagged.is_conj, flagged.resolve_conj = lambda: True, lambda: resolved
    assert _arrays.taken(flagged, np.complex128, "b") is resolved
    with pytest.raises(ValueError, match="conjugated"):
        _arrays.room_for_columns(flagged, (3,), True, _arrays.COMPLEX)


def test_an_array_that_is_not_on_the_device_is_refused():
    with pytest.raises(coppice.CoppiceError, match="device|GPU"):
        coppice.Cholesky(A).solve(described_as_device(np.ones(20)), out=np.empty(20))
